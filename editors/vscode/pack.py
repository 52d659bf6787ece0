"""Bundles the extension with esbuild, and packs it as a .vsix.

usage: pack.py FOLDER
"""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

HERE = Path(__file__).resolve().parent
CONTENT_TYPES = """<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".md" ContentType="text/markdown"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
"""


def manifest(package: dict[str, Any]) -> str:
    return f"""<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="{package["name"]}" Version="{package["version"]}"
              Publisher="{package["publisher"]}"/>
    <DisplayName>{escape(package["displayName"])}</DisplayName>
    <Description>{escape(package["description"])}</Description>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json"/>
  </Assets>
</PackageManifest>
"""


def bundle() -> list[str]:
    """Writes out/extension.js, and returns the files that went into it."""
    options = ["--bundle", "--minify", "--platform=node", "--target=node20", "--external:vscode"]
    outputs = ["--outdir=out", "--metafile=out/inputs.json", "--log-level=warning"]
    subprocess.run(["esbuild", "src/extension.ts", *options, *outputs], cwd=HERE, check=True)
    return list(json.loads((HERE / "out/inputs.json").read_text())["inputs"])


def notices(inputs: list[str]) -> str:
    """The licences of the libraries that were bundled."""
    libraries = {m[0] for file in inputs if (m := re.match(r".*node_modules/(@.+?/)?[^/]+", file))}
    return "\n".join(
        f"{licence.parent.name}\n\n{licence.read_text()}"
        for library in sorted(libraries)
        for licence in sorted((HERE / library).glob("[Ll][Ii][Cc][Ee][Nn]*"))
    )


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    package = json.loads((HERE / "package.json").read_text())
    inputs = bundle()
    target = Path(sys.argv[1], f"{package['name']}-{package['version']}.vsix")
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as vsix:
        vsix.writestr("[Content_Types].xml", CONTENT_TYPES)
        vsix.writestr("extension.vsixmanifest", manifest(package))
        vsix.writestr("extension/ThirdPartyNotices.txt", notices(inputs))
        for name in ("package.json", "README.md", "out/extension.js"):
            vsix.write(HERE / name, f"extension/{name}")
    print(target)


if __name__ == "__main__":
    main()
