-- Uses bugmap as a person would, on the file that is open, and writes what they would see as JSON.
local seen = {}

local function await(what, found)
  local result
  assert(vim.wait(180000, function()
    result = found()
    return result
  end, 20), 'timed out waiting for ' .. what)
  return result
end

-- Gives the text under each hint of a severity, once there are any.
local function underlined(severity)
  local texts = {}
  for _, hint in ipairs(vim.diagnostic.get(0, { severity = severity })) do
    table.insert(texts, vim.api.nvim_buf_get_text(0, hint.lnum, hint.col, hint.end_lnum, hint.end_col, {})[1])
  end
  return #texts > 0 and texts
end

-- Answers the menus, in order, with the first item that holds each text.
local function choose(...)
  local wanted = { ... }
  vim.ui.select = function(items, options, on_choice)
    local text = table.remove(wanted, 1)
    for _, item in ipairs(items) do
      if options.format_item(item):find(text, 1, true) then
        table.insert(seen.chosen, options.format_item(item))
        return on_choice(item)
      end
    end
    io.stderr:write('no ', text, ' in ', vim.inspect(items))
    vim.cmd.cquit()
  end
  vim.lsp.buf.code_action()
  await('a menu', function() return #wanted == 0 end)
end

local function hover()
  vim.lsp.buf.hover()
  local window = await('the hover', function() return vim.b.lsp_floating_preview end)
  return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), '\n')
end

local ok, failure = pcall(function()
  seen.chosen = {}
  seen.hints = await('hints', function() return underlined(vim.diagnostic.severity.HINT) end)
  choose('run the tests', 'Trust it')
  seen.blamed = await('the tests', function() return underlined(vim.diagnostic.severity.WARN) end)
  seen.hover = hover()
  choose('passes all tests')
  await('the repair', function() return vim.bo.modified end)
  vim.cmd.write()
  seen.saved = await('new hints', function()
    local texts = underlined(vim.diagnostic.severity.HINT)
    return texts and #texts == #seen.hints and not underlined(vim.diagnostic.severity.WARN) and texts
  end)
  local client = vim.lsp.get_clients()[1]
  client:stop()
  await('the server to end', function() return not vim.lsp.get_client_by_id(client.id) end)
end)
io.stdout:write(vim.json.encode(seen))
io.stderr:write(failure or '')
vim.cmd(ok and 'qall!' or 'cquit')
