-- Records a LÖVE game's frame times for tickscope.
--
-- Save this as tickscope.lua beside main.lua, and put  require("tickscope")  at the top of main.lua.
-- Each run writes a new file in the game's save directory and prints its path. Set the environment variable
-- TICKSCOPE_TRACE to a path to write there instead, or to - for standard output. No file is ever overwritten.
-- Set the global TICKSCOPE_POLICY, say to "clamp:5@60/raw", so that reports know how the game ticks and draws.

assert(love and love.timer, "tickscope: require it in main.lua; in conf.lua the timer does not exist yet")

local now, real_step = love.timer.getTime, love.timer.step
local file, stopped, steps = nil, false, 0
local frame_dt -- of the frame under way; its row is written once its work is known
local spent, wrappers, finalizers = { update = 0, draw = 0 }, {}, {}

if os.getenv("TICKSCOPE_TRACE") == "-" then -- standard output is the trace's now
  io.output(io.stderr)
  function print(...)
    for i = 1, select("#", ...) do io.stderr:write(i > 1 and "\t" or "", tostring((select(i, ...)))) end
    io.stderr:write("\n")
  end
end

local function say(message)
  io.stderr:write("tickscope: ", message, "\n")
end

local function stop(message)
  if not stopped then say(message) end
  stopped = true
end

local function at_exit(action)
  local proxy = newproxy(true)
  getmetatable(proxy).__gc = action
  finalizers[#finalizers + 1] = proxy
end

local function unused(path)
  local stem, extension = path:match("^(.+)(%.[^./\\]+)$")
  local candidate, number = path, 1
  while true do
    local existing = io.open(candidate, "r")
    if not existing then return candidate end
    existing:close()
    number = number + 1
    candidate = (stem or path) .. "-" .. number .. (extension or "")
  end
end

local function open()
  local path = os.getenv("TICKSCOPE_TRACE")
  if path == "-" then return io.stdout end
  if not path or path == "" then
    love.filesystem.createDirectory("traces") -- io.open fails until the save directory exists
    path = love.filesystem.getSaveDirectory() .. os.date("/traces/tickscope-%Y%m%d-%H%M%S.csv")
  end
  path = unused(path)
  local opened, problem = io.open(path, "w")
  if opened then say("recording to " .. path) else stop("cannot record: " .. problem) end
  return opened
end

local function header()
  local flags = love.window and love.window.isOpen() and select(3, love.window.getMode()) or {}
  local policy = rawget(_G, "TICKSCOPE_POLICY")
  return table.concat({
    "# tickscope trace 1\n",
    os.date("!# date: %Y-%m-%dT%H:%M:%SZ\n"),
    ("# source: love %d.%d\n"):format(love.getVersion()),
    ("# display-hz: %s\n"):format(flags.refreshrate or 0),
    ("# vsync: %s\n"):format(flags.vsync or 0),
    policy and ("# policy: %s\n"):format((tostring(policy):gsub("%c", " "))) or "",
    "dt_ns,draw_ns,ack_ns,bytes,ticks,events,update_ns\n",
  })
end

local function write(text)
  local written, problem = file:write(text)
  if not written then stop("recording stopped: " .. tostring(problem)) end
end

local function write_row()
  if frame_dt and not stopped then
    local function nanoseconds(seconds) return math.floor(seconds * 1e9 + 0.5) end
    write(("%.0f,%.0f,,,,,%.0f\n"):format(nanoseconds(frame_dt), nanoseconds(spent.draw), nanoseconds(spent.update)))
  end
  spent.update, spent.draw = 0, 0
end

local function start()
  file = open()
  if not file then return end
  file:setvbuf("line") -- so that a crash or a kill loses nothing
  write(header())
  at_exit(write_row)
end

-- Games assign their callbacks after this file has run, and some swap them later.
local function time_callback(name)
  local callback = love[name]
  if not callback or callback == wrappers[name] then return end
  local function finish(started, ...)
    spent[name] = now() - started
    return ...
  end
  wrappers[name] = function(...) return finish(now(), callback(...)) end
  love[name] = wrappers[name]
end

function love.timer.step()
  local dt = real_step()
  steps = steps + 1
  if steps == 2 then start() end
  if steps >= 2 and not stopped then -- the first call holds the load time
    write_row()
    frame_dt = dt
    time_callback("update")
    time_callback("draw")
  end
  return dt
end

local function warn_if_idle()
  if steps < 2 then say("nothing is being recorded: love.run must call love.timer.step() once a frame") end
  warn_if_idle = function() end
end

if love.event then
  local real_pump, pumps = love.event.pump, 0
  function love.event.pump(...)
    pumps = pumps + 1
    if pumps == 100 then warn_if_idle() end
    return real_pump(...)
  end
end
at_exit(function() warn_if_idle() end)
