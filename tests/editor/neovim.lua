-- Edits the file that Neovim was started on, and prints what its client then has.
local client_id = vim.lsp.start_client({ cmd = { os.getenv("DOTLENS"), "lsp" }, root_dir = vim.fn.getcwd() })
vim.lsp.buf_attach_client(0, client_id)
local client = vim.lsp.get_client_by_id(client_id)
local patience, seen = 60000, {}

local function await_diagnostics(count)
  assert(vim.wait(patience, function() return client.initialized and #vim.diagnostic.get(0) == count end, 10))
end

local function ask(method, params)
  return vim.lsp.buf_request_sync(0, method, params, patience)[client_id].result
end

vim.api.nvim_buf_set_lines(0, -1, -1, true, { 's = "😀"; y = cube.(σ² * 2)' })
await_diagnostics(1)
local found = vim.diagnostic.get(0)[1]
seen.marked = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
seen.code = found.code

vim.fn.search("cube\\.")
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
seen.hover = ask("textDocument/hover", position).contents.value
seen.definition = ask("textDocument/definition", position)[1].range.start.line

local range = vim.lsp.util.make_range_params(0, client.offset_encoding)
range.context = { diagnostics = {}, only = { "quickfix" } }
vim.lsp.util.apply_workspace_edit(ask("textDocument/codeAction", range)[1].edit, client.offset_encoding)
await_diagnostics(0)
seen.fixed = vim.api.nvim_get_current_line()
io.stdout:write(vim.fn.json_encode(seen))
