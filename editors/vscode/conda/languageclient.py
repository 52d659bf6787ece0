"""Makes a Node package of the vscode-languageclient in code-server's CSS extension.

usage: languageclient.py CODE_SERVER_FOLDER NODE_MODULES

conda-forge has the library in no other form. That bundle starts with its libraries, each file
wrapped in a function, and the CSS extension's own code follows them.
"""

import re
import shutil
import sys
from pathlib import Path

BUNDLE = "lib/vscode/extensions/css-language-features/client/dist/node/cssClientMain.js"


def main() -> None:
    code_server, modules = map(Path, sys.argv[1:])
    text = (code_server / BUNDLE).read_text()
    end = re.search(r"var [\w$]+={};[\w$]+\([\w$]+,{activate:", text)
    client = re.search(r"new ([\w$]+)\.LanguageClient\(", text)
    loader = client and re.search(rf"[ ,]{re.escape(client[1])}=[\w$]+\(([\w$]+\(\))\)", text)
    if not end or not loader:
        sys.exit(f"{code_server / BUNDLE} is not laid out as expected")
    package = modules / "vscode-languageclient"
    package.mkdir(parents=True, exist_ok=True)
    (package / "node.js").write_text(f"{text[: end.start()]}module.exports={loader[1]};\n")
    shutil.copy(code_server / "ThirdPartyNotices.txt", package / "LICENSE")


if __name__ == "__main__":
    main()
