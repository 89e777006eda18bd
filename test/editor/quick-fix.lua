-- Prints the open file's diagnostics, takes the first quick fix, saves, and counts what is left.
local patience = 300000
local function count() return #vim.diagnostic.get(0) end

vim.lsp.buf_attach_client(0, vim.lsp.start_client({ cmd = { vim.env.SERVER } }))
vim.wait(patience, function() return count() > 0 end)
for _, diagnostic in ipairs(vim.diagnostic.get(0)) do
  io.stdout:write(diagnostic.code, '\n')
end

vim.ui.select = function(actions, _, choose) choose(actions[1]) end
vim.lsp.buf.code_action()
vim.wait(patience, function() return count() == 0 end)
vim.cmd('write')
io.stdout:write('left: ', count(), '\n')
