-- Records a LÖVE game's loop for tickscope. Save this as tickscope.lua beside main.lua.
--
--   local tickscope = require("tickscope")                     -- at the top of main.lua; World:update counts as a tick
--   fixedUpdate = tickscope.tick(fixedUpdate)                  -- or name the tick
--   tickscope.watch(function() return box.curX, box.curY end)  -- what the simulation moves; a Body also serves
--   tickscope.drawn(x, y)                                      -- in love.draw, under the camera's transform
--
-- Only the first line is required. Each run writes a new file in the game's save directory and prints its path.
-- The environment variable TICKSCOPE_TRACE names another file, a folder, a FIFO, or - for standard output.
-- TICKSCOPE_BLAME=0 leaves LuaJIT's profiler alone. The global TICKSCOPE_POLICY, say "clamp:5@60/raw", declares the
-- policy that the game is meant to have.
--
-- Each section below uses only those above it: the system, the output, blame, the watched object, ticks, rows, frames,
-- and what the game calls.

assert(love and love.timer, "tickscope: require it in main.lua; in conf.lua the timer does not exist yet")

-- A hot reloader may run this file again.
if debug.getregistry().tickscope then return debug.getregistry().tickscope end

---@param message string
local function say(message)
  io.stderr:write("tickscope: ", message, "\n")
end

local has_ffi, ffi = pcall(require, "ffi")
if not has_ffi then
  say("cannot record: this build of LÖVE has no LuaJIT")
  return { tick = function(tick) return tick end, watch = function() end, drawn = function() end }
end

local now = love.timer.getTime

-- The system ----------------------------------------------------------------------------------------------------------
-- Lua's io library can neither write without blocking nor create without overwriting, and on Windows it lacks UTF-8.

local WINDOWS = ffi.os == "Windows"
local ENOENT, EINTR, ENXIO, EEXIST, ENOTDIR = 2, 4, 6, 17, 20
local EAGAIN = ffi.os == "Linux" and 11 or 35

---Binds a C function under a private name, so that the game's own declaration of it still holds.
---@param result string
---@param name string
---@param parameters string
---@return function
local function bind(result, name, parameters)
  ffi.cdef(('%s tickscope_%s(%s) asm("%s");'):format(result, name, parameters, name))
  return ffi.C["tickscope_" .. name]
end

local underscore = WINDOWS and "_" or ""
local dup = bind("int", underscore .. "dup", "int")
local dup2 = bind("int", underscore .. "dup2", "int, int")
local getpid = bind("int", underscore .. "getpid", "void")
local setenv = bind("int", WINDOWS and "_putenv_s" or "setenv", "const char *, const char *, int")
local malloc = bind("uint8_t *", "malloc", "size_t")
local strerror = bind("const char *", "strerror", "int")

---@class System
---@field getenv fun(name: string): string?
---@field create fun(path: string): integer A new file's descriptor, or -1. It never replaces a file.
---@field open_stream fun(path: string): integer?, boolean? A FIFO or device; nil, true if it has no reader.
---@field protect fun(descriptor: integer) Keeps a pipe's reader from harming the game.
---@field allow_samples fun() Lets the profiler's signal through.
---@field write fun(descriptor: integer, bytes: ffi.cdata*, count: integer): integer What fits now, or -1 on failure.

---@return System
local function unix()
  local O_WRONLY, POLLOUT, SIGPIPE, SIG_IGN = 1, 4, 13, 1
  local O_NONBLOCK = ffi.os == "Linux" and 2048 or 4
  local SIGPROF, SIG_UNBLOCK = 27, ffi.os == "Linux" and 1 or 2
  local PIPE_BUF = 512 -- a pipe that is ready takes this much without blocking
  local fopen = bind("void *", "fopen", "const char *, const char *")
  local fileno = bind("int", "fileno", "void *")
  local open = bind("int", "open", "const char *, int")
  local write = bind("int", "write", "int, const void *, size_t")
  local close = bind("int", "close", "int")
  local fsync = bind("int", "fsync", "int")
  local poll = bind("int", "poll", "void *, unsigned long, int")
  local signal = bind("void", "signal", "int, intptr_t")
  local sigaddset = bind("int", "sigaddset", "void *, int")
  local sigprocmask = bind("int", "sigprocmask", "int, const void *, void *")
  ---@type any
  local request = ffi.new("struct { int descriptor; short events, answer; }")
  return {
    getenv = os.getenv,
    create = function(path)
      local file = fopen(path, "wx")
      return file == nil and -1 or fileno(file)
    end,
    open_stream = function(path)
      local descriptor = open(path, O_WRONLY + O_NONBLOCK)
      if descriptor < 0 then return nil, ffi.errno() == ENXIO end
      if fsync(descriptor) ~= 0 then return descriptor end -- only a stored file can be synced
      close(descriptor)
    end,
    protect = function() signal(SIGPIPE, SIG_IGN) end,
    -- LÖVE starts with every signal blocked if it found no sound device.
    allow_samples = function()
      local signals = ffi.new("uint64_t[16]")
      sigaddset(signals, SIGPROF)
      sigprocmask(SIG_UNBLOCK, signals, nil)
    end,
    write = function(descriptor, bytes, count)
      request.descriptor, request.events = descriptor, POLLOUT
      if poll(request, 1, 0) < 1 then return 0 end
      local written = write(descriptor, bytes, math.min(count, PIPE_BUF))
      if written < 0 and (ffi.errno() == EAGAIN or ffi.errno() == EINTR) then return 0 end
      return written
    end,
  }
end

---@return System
local function windows()
  local UTF8, LONGEST_PATH, PIPE_NOWAIT, PIPE_SIZE = 65001, 32768, 1, 512
  local O_WRONLY, O_CREAT, O_EXCL, O_BINARY, READ_AND_WRITE = 0x1, 0x100, 0x400, 0x8000, 0x180
  local to_wide = bind("int __stdcall", "MultiByteToWideChar", "int, int, const char *, int, wchar_t *, int")
  local to_utf8 = bind("int __stdcall", "WideCharToMultiByte", "int, int, wchar_t *, int, char *, int, void *, void *")
  local set_pipe_mode = bind("int __stdcall", "SetNamedPipeHandleState", "void *, int *, void *, void *")
  local handle_of = bind("void *", "_get_osfhandle", "int")
  local wgetenv = bind("wchar_t *", "_wgetenv", "const wchar_t *")
  local wopen = bind("int", "_wopen", "const wchar_t *, int, int")
  local write_file = bind("int __stdcall", "WriteFile", "void *, const void *, int, int *, void *")
  local written = ffi.new("int[1]")
  local function wide(text)
    local converted = ffi.new("wchar_t[?]", #text + 1)
    to_wide(UTF8, 0, text, -1, converted, #text + 1)
    return converted
  end
  return {
    getenv = function(name)
      local value, converted = wgetenv(wide(name)), ffi.new("char[?]", LONGEST_PATH)
      if value == nil then return nil end
      to_utf8(UTF8, 0, value, -1, converted, LONGEST_PATH - 1, nil, nil)
      return ffi.string(converted)
    end,
    create = function(path) return wopen(wide(path), O_WRONLY + O_CREAT + O_EXCL + O_BINARY, READ_AND_WRITE) end,
    open_stream = function() return nil end,
    protect = function(descriptor) set_pipe_mode(handle_of(descriptor), ffi.new("int[1]", PIPE_NOWAIT), nil, nil) end,
    allow_samples = function() end,
    write = function(descriptor, bytes, count)
      local worked = write_file(handle_of(descriptor), bytes, math.min(count, PIPE_SIZE), written, nil) ~= 0
      return worked and written[0] or -1
    end,
  }
end

local system = WINDOWS and windows() or unix()

-- The output ----------------------------------------------------------------------------------------------------------
-- Rows are built in C memory, so that they leave no garbage, and wait there while a reader is behind.

local BACKLOG = 16 * 2 ^ 20 -- bytes: half an hour at 60 fps
local LONGEST_ROW = 2048
local COMMA, NEWLINE, MINUS, POINT, ZERO = (",\n-.0"):byte(1, 5)
local buffer = malloc(BACKLOG)
local filled, sent = 0, 0 -- how many of its bytes hold rows, and how many of those are written
local destination = system.getenv("TICKSCOPE_TRACE") or ""
local descriptor ---@type integer? Nil while a FIFO has no reader.
local stopped = false

---@param message string
local function stop(message)
  if not stopped then say(message) end
  stopped = true
end

---Keeps standard output for the trace, and sends whatever any thread prints to standard error.
---@return integer
local function take_standard_output()
  local memo = "TICKSCOPE_STDOUT_" .. getpid() -- the environment outlives a restart of the game; Lua's state does not
  local taken = tonumber(os.getenv(memo) or "") or dup(1)
  setenv(memo, tostring(taken), 1)
  dup2(2, 1)
  io.stdout:flush()
  io.stdout:setvbuf("no")
  system.protect(taken)
  return taken
end

---Creates `path`, or else the first of path-2, path-3... that is free.
---@param path string
---@return integer? error
local function create_unused(path)
  local stem, extension = path:match("^(.*[^/\\])(%.[^./\\]+)$")
  for number = 1, math.huge do
    local candidate = number == 1 and path or (stem or path) .. "-" .. number .. (extension or "")
    local created = system.create(candidate)
    if created >= 0 then
      descriptor = created
      return say("recording to " .. candidate)
    end
    local problem = ffi.errno()
    if problem ~= EEXIST then return problem end
  end
end

---@return boolean is_stream
local function connect()
  local stream, unread = system.open_stream(destination)
  if stream then system.protect(stream) end
  descriptor = stream
  return stream ~= nil or unread == true
end

local function open_output()
  if destination == "-" then return end
  if destination == "" then
    love.filesystem.createDirectory("traces")
    destination = love.filesystem.getSaveDirectory() .. "/traces/"
  end
  if connect() then return say("recording to " .. destination) end
  local folder, slashes = destination:gsub("[/\\]$", "")
  local problem = create_unused(folder .. os.date("/tickscope-%Y%m%d-%H%M%S.csv"))
  if slashes == 0 and (problem == ENOENT or problem == ENOTDIR) then problem = create_unused(destination) end
  if problem then stop(("cannot record to %s: %s"):format(destination, ffi.string(strerror(problem)))) end
end

---Writes what the destination takes without waiting.
local function flush()
  if not descriptor then connect() end
  while descriptor and sent < filled do
    local written = system.write(descriptor, sent == 0 and buffer or buffer + sent, filled - sent)
    if written < 0 then return stop("recording stopped: the disk is full, or the trace's reader has left") end
    if written == 0 then break end
    sent = sent + written
  end
  if sent == filled then sent, filled = 0, 0 end
  if filled > BACKLOG - LONGEST_ROW then stop("recording stopped: the trace is not being read") end
end

---@param byte integer
local function put_byte(byte)
  buffer[filled] = byte
  filled = filled + 1
end

---@param text string
local function put_text(text)
  ffi.copy(buffer + filled, text, #text)
  filled = filled + #text
end

---@param whole number
---@param width integer The least number of digits.
local function put_digits(whole, width)
  while whole >= 10 ^ width do width = width + 1 end
  for at = filled + width - 1, filled, -1 do
    buffer[at] = ZERO + whole % 10
    whole = math.floor(whole / 10)
  end
  filled = filled + width
end

---Puts a cell and its comma. Nine decimals resolve slow motion in any unit.
---@param value number? Nil, NaN and the infinities are unknown.
local function put_number(value)
  if value and math.abs(value) < 1e15 then
    if value < 0 then put_byte(MINUS) end
    local rounded = math.abs(value) + 0.5e-9
    local whole = math.floor(rounded)
    local billionths = math.floor((rounded - whole) * 1e9)
    put_digits(whole, 1)
    if billionths > 0 then
      put_byte(POINT)
      put_digits(billionths, 9)
      while buffer[filled - 1] == ZERO do filled = filled - 1 end
    end
  end
  put_byte(COMMA)
end

---@param seconds number?
local function put_nanoseconds(seconds)
  put_number(seconds and seconds >= 0 and math.floor(seconds * 1e9 + 0.5) or nil)
end

if destination == "-" then descriptor = take_standard_output() end

-- Blame ---------------------------------------------------------------------------------------------------------------

local LONGEST_SAMPLE = 0.010 -- 4 ms are asked for, but some kernels count processor time in steps of 10
local LONGEST_PREEMPTION = 0.100 -- a gap between two samples of one line is still that line's time
local MANY_SAMPLES = 3 -- so many at once mean that one call took all their time
local DEEPEST_CALLER = 8 -- how far up the stack to look for the game's own code
local LONGEST_PLACE = 200 -- bytes
local SLOW_FACTOR, SLOW_MARGIN = 1.5, 0.004 -- a slow frame is this much longer than usual, by both measures
local ALWAYS_SLOW = 0.050
local THIS_FILE = debug.getinfo(1, "S").short_src .. ":"
local profiler ---@type table?
local time_at = {} ---@type table<string, number> This frame's samples, in seconds by place.
local sampled_until = 0
local is_waiting = false -- for sleep or the display
local latest_place ---@type string?
local usual_length, usual_work = 1 / 60, 0

---@param place string
---@return boolean
local function is_the_games(place)
  return not place:find("^[%[@]") and place:find(THIS_FILE, 1, true) ~= 1
end

---A sample in a C function, such as one that loads an image, arrives after the call: often on the next line.
---@param thread thread
---@param place string
---@return string
local function place_of_call(thread, place)
  local bytecode = require("jit.util")
  local running = debug.getinfo(thread, 0, "fl")
  local function opcode(func, at) return (bytecode.funcbc(func, at) or 0) % 256 end
  local function line(at) return bytecode.funcinfo(running.func, at).currentline end
  local CALL = opcode(function() now() end, 2) -- the numbers vary with the version; CALLM is the one before
  local call_line
  for at = 2, (running and bytecode.funcinfo(running.func).bytecodes or 0) - 1 do
    local is_call = opcode(running.func, at - 1) == CALL or opcode(running.func, at - 1) == CALL - 1
    if is_call and line(at) == running.currentline then call_line = line(at - 1) end
  end
  return call_line and (place:gsub("%d+$", tostring(call_line))) or place
end

---@param thread thread
---@param samples integer
---@param state string
local function take_sample(thread, samples, state)
  if is_waiting or not profiler then return end
  local place = state == "G" and "garbage collection" or profiler.dumpstack(thread, "pl", 1)
  if not is_the_games(place) then
    for caller in profiler.dumpstack(thread, "pl\n", DEEPEST_CALLER):gmatch("[^\n]+") do
      place = caller
      if is_the_games(place) then break end
    end
  elseif state == "C" and samples >= MANY_SAMPLES then
    place = place_of_call(thread, place)
  end
  local time = now()
  if is_the_games(place) then
    local has_stayed = place == latest_place or samples >= MANY_SAMPLES
    local longest = samples * (has_stayed and LONGEST_PREEMPTION or LONGEST_SAMPLE)
    time_at[place] = (time_at[place] or 0) + math.min(time - sampled_until, longest)
  end
  sampled_until, latest_place = time, place
end

local function start_profiler()
  local found, module = pcall(require, "jit.profile")
  if not found or os.getenv("TICKSCOPE_BLAME") == "0" then return end
  profiler, sampled_until = module, now()
  system.allow_samples()
  -- By line, every 4 ms. LuaJIT ends the process on an error in the callback.
  module.start("li4", function(thread, samples, state) pcall(take_sample, thread, samples, state) end)
end

---Sums up and clears the samples of the frame that has just ended.
---@return number work Their time in all.
---@return string? busiest The place with the most.
local function sum_samples()
  local work, most = 0, 0
  local busiest
  for place, time in pairs(time_at) do
    work = work + time
    if time > most then busiest, most = place, time end
    time_at[place] = nil
  end
  latest_place = nil
  return work, busiest
end

---Moves an average over about ten frames. The limit keeps one hitch from moving it much.
---@param average number
---@param value number
---@param limit number
---@return number
local function averaged(average, value, limit)
  return average + (math.min(value, limit) - average) / 10
end

---What took most of the frame that has just ended, if it was slow.
---@param length number
---@return string?
local function blame(length)
  local work, busiest = sum_samples()
  local excess = length - usual_length
  local is_slow = length > ALWAYS_SLOW or (length > usual_length * SLOW_FACTOR and excess > SLOW_MARGIN)
  -- A third of the excess is enough: work that misses a refresh then waits for the next.
  local was_busy = work > length / 2 or (excess > SLOW_MARGIN and work - usual_work > excess / 3)
  usual_work = averaged(usual_work, work, 2 * usual_length)
  usual_length = averaged(usual_length, length, 2 * usual_length)

  if not (is_slow and profiler) then return nil end
  if not (was_busy and busiest) then return "waiting" end
  return (busiest:sub(-LONGEST_PLACE):gsub('[%c,"#]', "_"))
end

-- The watched object --------------------------------------------------------------------------------------------------

---What the frame under way has done. Times are in seconds.
---@type table<string, number?>
local frame = { ticks = 0, sim = 0, tick = 0, update = 0, draw = 0, strayed = 0 }
local target ---@type any What the game asked to watch.
local watched_body, watched_world ---@type any, any
local x, y ---@type number?, number? After the latest tick.
local previous_x, previous_y ---@type number?, number? After the tick before.
local seen_x, seen_y ---@type number?, number? At the latest look, in a tick or not.
local watch_has_worked = false
local first_watch_error ---@type string?
-- World:update is only part of a tick: the game may copy the position afterwards. So the tick stays open for that.
local tick_is_open = false

local function forget_sighting()
  seen_x, seen_y = nil, nil
  watched_body, watched_world = nil, nil
end

local function forget_positions()
  x, y = nil, nil
  previous_x, previous_y = nil, nil
end

---@return any, any
local function locate()
  local found, second = target, nil
  if type(found) == "function" then found, second = found() end
  if found == nil or type(found) == "number" then return found, second or 0 end
  if type(found) ~= "userdata" then return found.x, found.y end
  if found ~= watched_body then watched_body, watched_world = found, found:getWorld() end
  return found:getPosition()
end

---Reads the watch. An object that does not exist, yet or any more, has no position.
---@return number? distance How far it has moved since the last look.
local function look()
  if target == nil then return nil end
  local worked, new_x, new_y = pcall(locate)
  if not (worked and type(new_x) == "number" and type(new_y) == "number") then
    first_watch_error = first_watch_error or (worked and "it must return x and y" or tostring(new_x))
    forget_sighting()
    forget_positions()
    return nil
  end
  local distance = seen_x and math.sqrt((new_x - seen_x) ^ 2 + (new_y - seen_y) ^ 2)
  seen_x, seen_y = new_x, new_y
  watch_has_worked = true
  return distance
end

---Credits any movement to the tick that is open, and closes it; or else to straying.
local function look_between_ticks()
  local distance = look()
  if tick_is_open then
    x, y = seen_x, seen_y
    tick_is_open = false
  elseif distance then
    frame.strayed = frame.strayed + distance
  end
end

-- Ticks ---------------------------------------------------------------------------------------------------------------

local tick_is_named = false -- by tickscope.tick; until then World:update is the tick
local in_tick = false
local moves_before_step = false -- whether the game moves the object before it calls World:update, and not after
local ticks_so_far = 0
local latest_tick_of = setmetatable({}, { __mode = "k" }) ---@type table<any, integer>
local frame_has_run = false -- whether the game has ticked, updated, drawn or waited since the frame began

---Several Worlds, or several named functions, share a tick until one of them runs again.
---@param source any
---@return boolean
local function begins_tick(source)
  local begins = frame.ticks == 0 or latest_tick_of[source] == ticks_so_far
  if watched_world and not tick_is_named then begins = source == watched_world end
  if begins then ticks_so_far = ticks_so_far + 1 end
  latest_tick_of[source] = ticks_so_far
  return begins
end

---@param source any
---@param step any
---@return number started
local function enter_tick(source, step)
  if begins_tick(source) then
    if tick_is_named then
      look_between_ticks()
    elseif not tick_is_open then
      moves_before_step = (look() or 0) > 0
    elseif not moves_before_step then -- otherwise the position already belongs to this tick
      look_between_ticks()
    end
    previous_x, previous_y = x or seen_x, y or seen_y
    frame.ticks = frame.ticks + 1
    frame.sim = frame.sim and type(step) == "number" and frame.sim + step or nil
  end
  in_tick, frame_has_run = true, true
  return now()
end

---@param started number
local function leave_tick(started, ...)
  frame.tick = frame.tick + now() - started
  in_tick = false
  if frame.ticks > 0 then
    look()
    x, y = seen_x, seen_y
    tick_is_open = not tick_is_named
  end
  return ...
end

local World = debug.getregistry().World
if World and World.update then
  local update = World.update
  function World.update(world, step, ...)
    if tick_is_named or in_tick then return update(world, step, ...) end
    return leave_tick(enter_tick(world, step), update(world, step, ...))
  end
end

-- Rows ----------------------------------------------------------------------------------------------------------------

local FIRST_TICK_DUE = 0.25 -- a loop that has not ticked by then may have no tick that can be seen
local early_frames = {} ---@type table<string, number?>[]? Held until it is known whether their ticks are 0 or unknown.
local recorded_time = 0

local function put_header()
  local flags = love.window and love.window.isOpen() and select(3, love.window.getMode()) or {}
  local vsync = flags.vsync == true and 1 or flags.vsync or 0 -- a boolean before LÖVE 11
  local policy = rawget(_G, "TICKSCOPE_POLICY")
  put_text("# tickscope trace 1\n" .. os.date("!# date: %Y-%m-%dT%H:%M:%SZ\n"))
  put_text(("# source: love %d.%d\n"):format(love.getVersion()))
  put_text(("# display-hz: %g\n# vsync: %d\n"):format(flags.refreshrate or 0, vsync))
  if policy then put_text(("# policy: %s\n"):format((tostring(policy):sub(1, 500):gsub("%c", " ")))) end
  put_text("dt_ns,update_ns,draw_ns,ticks,sim_ns,tick_ns,")
  put_text("x,y,prev_x,prev_y,strayed,drawn_x,drawn_y,screen_x,screen_y,blame\n")
end

---@param row table<string, any>
local function put_row(row)
  local ticking = ticks_so_far > 0
  put_nanoseconds(row.dt)
  put_nanoseconds(row.update)
  put_nanoseconds(row.draw)
  put_number(ticking and row.ticks or nil)
  put_nanoseconds(ticking and row.sim or nil)
  put_nanoseconds(ticking and row.tick or nil)
  put_number(row.x)
  put_number(row.y)
  put_number(row.previous_x)
  put_number(row.previous_y)
  put_number(row.x and row.strayed)
  put_number(row.drawn_x)
  put_number(row.drawn_y)
  put_number(row.screen_x)
  put_number(row.screen_y)
  if row.blame then put_text(row.blame) end
  put_byte(NEWLINE)
end

local function put_early_frames()
  for _, row in ipairs(early_frames or {}) do
    if filled < BACKLOG / 2 then put_row(row) end
  end
  early_frames = nil
end

---@param culprit string?
local function record_frame(culprit)
  local row = frame ---@type table<string, any>
  row.x, row.y = x, y
  row.previous_x, row.previous_y = previous_x, previous_y
  row.blame = culprit
  recorded_time = recorded_time + row.dt
  if early_frames and ticks_so_far == 0 and recorded_time < FIRST_TICK_DUE then
    table.insert(early_frames, row)
    frame = {}
    return
  end
  if early_frames then put_early_frames() end
  put_row(row)
  flush()
end

-- Frames --------------------------------------------------------------------------------------------------------------

local has_loaded = false -- the timer's first step after loading holds the load time, and starts no frame
local has_started = false
local in_callback = false
local wrappers = setmetatable({}, { __mode = "k" }) ---@type table<function, boolean>

---Games assign their callbacks after this file has run, and some swap or chain them later.
---@param name "update"|"draw"
local function time_callback(name)
  local callback = love[name]
  if not callback or wrappers[callback] then return end
  local function leave(started, ...)
    frame[name] = frame[name] + now() - started
    in_callback = false
    if not in_tick then look_between_ticks() end
    return ...
  end
  local function wrapper(...)
    if in_callback then return callback(...) end
    in_callback, frame_has_run = true, true
    if not in_tick then look_between_ticks() end
    return leave(now(), callback(...))
  end
  love[name] = wrapper
  wrappers[wrapper] = true
end

---@param dt number
local function begin_frame(dt)
  frame.dt, frame.update, frame.draw = dt, 0, 0
  frame.ticks, frame.sim, frame.tick, frame.strayed = 0, 0, 0, 0
  frame.drawn_x, frame.drawn_y, frame.screen_x, frame.screen_y = nil, nil, nil, nil
  frame_has_run, in_tick = false, false
end

---@return boolean
local function is_loading()
  for level = 3, math.huge do
    local caller = debug.getinfo(level, "fS")
    if not caller then break end
    if caller.func == love.load or (caller.what == "main" and caller.short_src == "main.lua") then return true end
  end
  return false
end

-- A game may step the timer itself, to hide a load from its next dt. That starts no frame, and the time still passed.
local hidden_time = 0

---@param dt number
local function start_recording(dt)
  has_started = true
  open_output()
  if stopped then return end
  put_header()
  flush()
  start_profiler()
  begin_frame(dt)
end

---@param dt number
local function on_step(dt)
  if not has_started and is_loading() then return end
  if not has_loaded then
    has_loaded = true
    return
  end
  if not has_started then
    start_recording(dt)
    if stopped then return end
  elseif in_callback then
    hidden_time = hidden_time + dt
  elseif frame_has_run then
    local length = hidden_time + dt
    look_between_ticks()
    record_frame(blame(length))
    begin_frame(length)
    hidden_time = 0
  else -- stepped twice running
    frame.dt = frame.dt + dt
  end
  time_callback("update")
  time_callback("draw")
end

local step = love.timer.step
local function after_step(...)
  if not stopped then on_step(love.timer.getDelta()) end -- before LÖVE 11, step returns nothing
  return ...
end
function love.timer.step() return after_step(step()) end

---@param module table?
---@param name string
local function count_as_waiting(module, name)
  local wait = module and module[name]
  if not (module and wait) then return end
  module[name] = function(...)
    frame_has_run = true
    is_waiting = true
    wait(...)
    is_waiting = false
    sampled_until, latest_place = now(), nil
  end
end
count_as_waiting(love.timer, "sleep")
count_as_waiting(love.graphics, "present")

local warned_idle = false
local function warn_if_idle()
  if has_started or warned_idle then return end
  say("nothing is being recorded: love.run must call love.timer.step() once a frame")
  warned_idle = true
end

if love.event then
  local PUMPS_BEFORE_WARNING = 100 -- love.run pumps once a frame
  local pump, pumps = love.event.pump, 0
  function love.event.pump(...)
    pumps = pumps + 1
    if pumps == PUMPS_BEFORE_WARNING then warn_if_idle() end
    in_callback = false -- a callback whose error the game caught never returned
    return pump(...)
  end
end

---Runs as Lua shuts down, when LÖVE's objects may be gone.
local function finish()
  local PATIENCE = 2 -- for a reader that is behind, in whole seconds of os.time
  warn_if_idle()
  if first_watch_error and not watch_has_worked then say("the watch never gave a position: " .. first_watch_error) end
  if not has_started or stopped then return end
  if frame_has_run then record_frame(nil) end
  put_early_frames()
  local deadline = os.time() + PATIENCE
  repeat flush() until filled == 0 or stopped or not descriptor or os.time() >= deadline
  if filled > 0 then stop("the end of the trace was not read") end
end

-- What the game calls -------------------------------------------------------------------------------------------------

local tickscope = { _finalizer = newproxy(true) }
getmetatable(tickscope._finalizer).__gc = finish
debug.getregistry().tickscope = tickscope

---Wraps the function that advances the simulation by one tick. World:update then no longer counts as one.
---@generic F: function
---@param tick F Its first argument, or its second after `self`, is the step in seconds.
---@return F
function tickscope.tick(tick)
  assert(tick, "tickscope.tick: the function is nil; wrap it after it is defined")
  tick_is_named = true
  return function(...)
    if in_tick then return tick(...) end
    local first, second = ...
    return leave_tick(enter_tick(tick, type(first) == "number" and first or second), tick(...))
  end
end

---Follows one object that the simulation moves.
---@param object function|table|userdata|nil A Body, a table with x and y, or a function that returns one, or x and y.
function tickscope.watch(object)
  if object == target then return end
  target = object
  forget_sighting()
  if object == nil then forget_positions() end
end

---Notes where the watched object is drawn, in the watch's coordinates. The first call of a frame counts.
---@param drawn_x number
---@param drawn_y number?
function tickscope.drawn(drawn_x, drawn_y)
  drawn_y = drawn_y or 0
  if frame.drawn_x or type(drawn_x) ~= "number" or type(drawn_y) ~= "number" then return end
  frame.drawn_x, frame.drawn_y = drawn_x, drawn_y
  if love.graphics and love.graphics.transformPoint then
    frame.screen_x, frame.screen_y = love.graphics.transformPoint(drawn_x, drawn_y)
  end
end

return tickscope
