-- Replacements for the parts of LÖVE that a test cannot wait for, or that need a display.

local stand_ins = {}
local virtual_time

---Keeps the processor busy.
---@param seconds number
function stand_ins.work(seconds)
  if virtual_time then
    virtual_time = virtual_time + seconds
  elseif seconds > 0 then
    local deadline = love.timer.getTime() + seconds
    repeat until love.timer.getTime() >= deadline
  end
end

---Time passes only in sleep and work, so that a run is instant and repeats exactly.
function stand_ins.use_virtual_clock()
  local stepped_at, delta = 0, 0
  virtual_time = 0
  function love.event.pump() virtual_time = virtual_time + 1e-5 end
  function love.timer.getTime() return virtual_time end
  function love.timer.getDelta() return delta end
  function love.timer.sleep(seconds) virtual_time = virtual_time + math.max(seconds, 1e-5) end
  function love.timer.step()
    delta, stepped_at = virtual_time - stepped_at, virtual_time
    return delta
  end
end

---Draws nothing, but keeps the transform.
function stand_ins.use_transform_only_graphics()
  local transform = love.math.newTransform()
  local function nothing() end
  love.graphics = {
    clear = nothing,
    circle = nothing,
    present = nothing,
    origin = function() transform:reset() end,
    translate = function(x, y) transform:translate(x, y) end,
    transformPoint = function(x, y) return transform:transformPoint(x, y) end,
  }
end

return stand_ins
