-- Hovers, breaks the buffer and takes the quick fix, all without saving.
local published = 0
local client = vim.lsp.start_client({
  name = "launchlint",
  cmd = { "launchlint", "lsp" },
  handlers = {
    ["textDocument/publishDiagnostics"] = function(...)
      vim.lsp.diagnostic.on_publish_diagnostics(...)
      published = published + 1
    end,
  },
})

local function step(name, action)
  local before = published
  action()
  assert(vim.wait(60000, function() return published > before end), "no diagnostics")
  local diagnostics = vim.diagnostic.get(0)
  io.write(("%s: %d diagnostics\n"):format(name, #diagnostics))
  for _, found in ipairs(diagnostics) do
    io.write(("line %d: %s\n"):format(found.lnum + 1, found.code))
  end
end

local function ask_at_launch(method)
  local launch = { line = 5, character = 4 }
  return vim.lsp.buf_request_sync(0, method, {
    textDocument = { uri = vim.uri_from_bufnr(0) },
    position = launch,
    range = { start = launch, ["end"] = launch },
    context = { diagnostics = {} },
  }, 60000)[client].result
end

step("opened", function() vim.lsp.buf_attach_client(0, client) end)
io.write(ask_at_launch("textDocument/hover").contents.value)
step("edited", function() vim.cmd("%s/cudaGetLastError()/cudaSuccess/") end)
step("fixed", function()
  vim.lsp.util.apply_workspace_edit(ask_at_launch("textDocument/codeAction")[1].edit, "utf-16")
end)
