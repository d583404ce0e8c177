-- A ball on a circle, in a loop that holds the mistake that the environment asks for. See ../README.md.

package.path = love.filesystem.getSource() .. "/../../../src/engines/love/?.lua;" .. package.path

local function setting(name, default)
  local value = os.getenv(name)
  if type(default) == "number" then return value and assert(tonumber(value), name) or default end
  return value or default
end

local MISTAKE = setting("MISTAKE", "sound")
local OVERLOAD, LIMIT = setting("POLICY", "drop:4"):match("^([%a-]+):?([%d.]*)")
local STEP = 1 / setting("RATE", 50)
local BLEND = setting("BLEND", "interpolate")
local FPS = setting("FPS", 144)
local DURATION = setting("DURATION", 4)
local TICK_COST, DRAW_COST = setting("TICK_MS", 0) / 1000, setting("DRAW_MS", 0) / 1000
local HITCH, HITCH_EVERY = setting("HITCH_MS", 0) / 1000, setting("HITCH_EVERY", 1)
local HITCH_KIND = setting("HITCH_KIND", "sleep")
local JITTER = setting("JITTER_MS", 0) / 1000
local ROUND = setting("ROUND", 0) == 1
local MOTION = setting("MOTION", "circle")
local PHYSICS = setting("TICK", "named") == "world"
local CAMERA = MISTAKE == "camera-judder" or setting("CAMERA", 0) == 1
local RADIUS, TURN_RATE = 200, 1.5
LIMIT = tonumber(LIMIT)

local stand_ins = require("stand_ins")
if setting("CLOCK", "real") == "virtual" then stand_ins.use_virtual_clock() end
if not love.graphics then stand_ins.use_transform_only_graphics() end
local work = stand_ins.work

local tickscope = require("tickscope")
TICKSCOPE_POLICY = os.getenv("DECLARE") or (MISTAKE == "policy-differs" and "clamp:2@30" or nil)

local ball = { x = RADIUS, y = 0, previous_x = RADIUS, previous_y = 0 }
local world = love.physics.newWorld(0, 0)
local body = love.physics.newBody(world, ball.x, ball.y, "kinematic")
local accumulator, game_time, wall_time, ticks, next_hitch = 0, 0, 0, 0, HITCH_EVERY
local heap = {}

local function snapshot()
  ball.previous_x, ball.previous_y = ball.x, ball.y
end

local function tick(dt)
  if MISTAKE ~= "stale-previous" then snapshot() end
  ticks, game_time = ticks + 1, game_time + dt
  local speed = (MOTION == "messy" and game_time % 1.3 > 1) and 0 or RADIUS * TURN_RATE
  local vx, vy = -speed * math.sin(game_time * TURN_RATE), speed * math.cos(game_time * TURN_RATE)
  if PHYSICS then
    body:setLinearVelocity(vx, vy)
    world:update(dt)
    ball.x, ball.y = body:getPosition()
  else
    ball.x, ball.y = ball.x + vx * dt, ball.y + vy * dt
  end
  if MOTION == "messy" and ticks % 83 == 0 then
    ball.x = ball.x + 500
    body:setPosition(ball.x, ball.y)
    snapshot()
  end
  work(TICK_COST)
end
if not PHYSICS then tick = tickscope.tick(tick) end
tickscope.watch(function() return ball.x, ball.y end)

local function ticks_due(dt)
  accumulator = accumulator + (OVERLOAD == "max-dt" and math.min(dt, LIMIT / 1000) or dt)
  if OVERLOAD == "clamp" then accumulator = math.min(accumulator, LIMIT * STEP) end
  local due = math.floor(accumulator / STEP + 1e-9)
  if OVERLOAD == "carry" then due = math.min(due, LIMIT) end
  accumulator = accumulator - due * STEP
  return OVERLOAD == "drop" and math.min(due, LIMIT) or due
end

local function hitch()
  if HITCH_KIND == "sleep" then
    love.timer.sleep(HITCH)
  elseif HITCH_KIND == "garbage" then
    local deadline = love.timer.getTime() + HITCH
    repeat collectgarbage() until love.timer.getTime() > deadline
  else
    work(HITCH)
  end
end

function love.load()
  for _ = 1, HITCH_KIND == "garbage" and 200000 or 0 do table.insert(heap, {}) end
end

function love.update(dt)
  wall_time = wall_time + dt
  if HITCH > 0 and wall_time > next_hitch then
    next_hitch = next_hitch + HITCH_EVERY
    hitch()
  end
  if MISTAKE == "variable-step" then
    tick(dt)
  elseif MISTAKE == "frame-locked" then
    tick(STEP)
  elseif MISTAKE == "lost-remainder" then
    accumulator = accumulator + dt
    if accumulator >= STEP then
      tick(STEP)
      accumulator = 0
    end
  elseif not (MOTION == "messy" and wall_time % 3 > 2.6) then -- a pause
    local due = ticks_due(dt)
    if MISTAKE == "stale-previous" and (due > 0 or setting("SNAPSHOT", "always") == "always") then snapshot() end
    for _ = 1, due do tick(STEP) end
  end
  if MISTAKE == "moved-outside-tick" then
    ball.x = ball.x + 90 * dt
    body:setPosition(ball.x, ball.y)
  end
  if wall_time >= DURATION then love.event.quit() end
end

local function alpha()
  if BLEND == "raw" or MISTAKE == "variable-step" or MISTAKE == "frame-locked" then return 1 end
  if MISTAKE == "unscaled-blend" then return accumulator end
  local fraction = math.min(accumulator / STEP, 1)
  if MISTAKE == "reversed-blend" then return 1 - fraction end
  return BLEND == "extrapolate" and 1 + fraction or fraction
end

local function place(value)
  return ROUND and math.floor(value + 0.5) or value
end

function love.draw()
  local x = place(ball.previous_x + (ball.x - ball.previous_x) * alpha())
  local y = place(ball.previous_y + (ball.y - ball.previous_y) * alpha())
  if MISTAKE == "camera-judder" then
    love.graphics.translate(80 - place(ball.x), 60 - place(ball.y))
  elseif CAMERA then
    love.graphics.translate(80 - x, 60 - y)
  end
  tickscope.drawn(x, y)
  love.graphics.circle("fill", x, y, 10)
  work(DRAW_COST)
end

function love.quit()
  io.stderr:write("ticks: ", ticks, "\n")
end

-- LÖVE's own loop, with a frame limiter in place of vsync.
function love.run()
  love.load()
  love.timer.step()
  local random = love.math.newRandomGenerator(setting("SEED", 1))
  local deadline = love.timer.getTime()
  return function()
    love.event.pump()
    for name in love.event.poll() do
      if name == "quit" then return love.quit() or 0 end
    end
    love.update(love.timer.step())
    love.graphics.origin()
    love.graphics.clear()
    love.draw()
    love.graphics.present()
    local time = love.timer.getTime()
    deadline = math.max(deadline + (FPS > 0 and 1 / FPS or 0), time)
    love.timer.sleep(deadline - time + random:random() * JITTER)
  end
end
