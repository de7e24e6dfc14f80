-- The scenarios of test_neovim.py: nvim -l neovim.lua SCENARIO FILE. It prints what it saw as JSON.

local function await(what, look)
  local found
  assert(vim.wait(90000, function()
    found = look()
    return found
  end, 10), "it never showed " .. what)
  return found
end

local function hints()
  return await("hints", function()
    local by_line = {}
    for _, each in ipairs(vim.lsp.inlay_hint.get({ bufnr = 0 })) do
      local hint = each.inlay_hint
      by_line[tostring(hint.position.line + 1)] = { label = hint.label, column = hint.position.character }
    end
    return next(by_line) and by_line
  end)
end

local function lens_with(words)
  return await("a lens with " .. words, function()
    for _, each in ipairs(vim.lsp.codelens.get({ bufnr = 0 })) do
      if each.lens.command.title:find(words, 1, true) then
        return each.lens.command.title
      end
    end
  end)
end

local function run_action(words)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      local fits = words and action.title:find(words, 1, true)
      words = not fits and words or nil
      return fits
    end,
  })
end

local scenarios = {}

function scenarios.typing()
  local seen = { hints = hints(), lens = lens_with("as saved") }
  vim.fn.search("acos")
  vim.lsp.buf.hover()
  seen.hover = await("a hover", function()
    local window = vim.b.lsp_floating_preview
    return window and table.concat(vim.fn.getbufline(vim.fn.winbufnr(window), 1, "$"), "\n")
  end)
  vim.ui.open = function(address)
    seen.address = address
    return { wait = function() return { code = 0 } end }
  end
  run_action("Open the explorer")
  await("the explorer", function() return seen.address end)

  vim.cmd("%substitute/acos/arccos/")
  local mistake = await("an error", function()
    return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
  end)
  local word = vim.fn.getline(mistake.lnum + 1):sub(mistake.col + 1, mistake.end_col)
  seen.error = { line = mistake.lnum + 1, word = word }
  vim.cmd("%substitute/arccos/acos/ | %substitute/spotCount; ++i/2; ++i/")
  seen.edited_lens = lens_with("than saved")
  vim.cmd.write()
  seen.saved_lens = lens_with("· as saved")
  vim.cmd("%substitute/2; ++i/spotCount; ++i/ | write")
  return seen
end

function scenarios.tuning()
  hints()
  run_action("Search for faster edits")
  await("a patch", function()
    return vim.iter(vim.diagnostic.get(0)):any(function(each) return each.code == "tune" end)
  end)
  run_action("saves")
  local seen = { lens = lens_with("than saved") }
  vim.cmd.write()
  return seen
end

function scenarios.header()
  local seen = { hints = hints() }
  vim.cmd("%substitute/10/40/ | split a.hlsl")
  seen.lens = lens_with("than saved")
  return seen
end

vim.cmd("filetype on")
vim.cmd.edit(arg[2])
io.write(vim.json.encode(scenarios[arg[1]]()))
