local client
vim.api.nvim_create_autocmd("FileType", {
  pattern = { "tex", "plaintex", "markdown" },
  callback = function(event)
    local start = vim.lsp.start or vim.lsp.start_client
    client = client or start({ name = "symbound", cmd = { "symbound", "lsp" } })
    vim.lsp.buf_attach_client(event.buf, client)
  end,
})
