-- love love-busy recorded|plain FRAMES BODIES
-- A game that never waits and makes no garbage of its own. Prints its processor seconds and garbage bytes a frame.

local MODE, FRAMES, BODIES = arg[2], tonumber(arg[3]), tonumber(arg[4])
local WARM_UP = 300 -- frames in which LuaJIT compiles, which allocates

local folder = love.filesystem.getSource()
package.path = folder .. "/../../../src/engines/love/?.lua;" .. folder .. "/../love/?.lua;" .. package.path
require("stand_ins").use_transform_only_graphics()
local tickscope = MODE == "recorded" and require("tickscope")

local world = love.physics.newWorld(0, 600, false)
local pit = love.physics.newChainShape(true, 0, -2000, 400, -2000, 400, 600, 0, 600)
love.physics.newFixture(love.physics.newBody(world), pit)
local bodies, particles = {}, {}
for index = 1, BODIES do
  bodies[index] = love.physics.newBody(world, 20 + index * 37 % 360, 580 - index * 2, "dynamic")
  love.physics.newFixture(bodies[index], love.physics.newCircleShape(8)):setRestitution(0.6)
end
for index = 1, BODIES * 50 do particles[index] = { x = index, y = 0, angle = index } end

local function tick(dt)
  world:update(dt)
  for _, particle in ipairs(particles) do
    particle.angle = particle.angle + dt
    particle.x = particle.x + math.cos(particle.angle)
    particle.y = particle.y + math.sin(particle.angle)
  end
end
if tickscope then
  tick = tickscope.tick(tick)
  tickscope.watch(bodies[1])
end

function love.update()
  tick(1 / 60)
end

function love.draw()
  for index, body in ipairs(bodies) do
    local x, y = body:getPosition()
    if tickscope and index == 1 then tickscope.drawn(x, y) end
  end
end

local function run_frames(count)
  for _ = 1, count do
    love.event.pump()
    love.timer.step()
    love.update()
    love.draw()
    love.graphics.present()
  end
end

function love.run()
  run_frames(WARM_UP)
  collectgarbage("stop")
  local seconds, kilobytes = os.clock(), collectgarbage("count")
  run_frames(FRAMES)
  print((os.clock() - seconds) / FRAMES, (collectgarbage("count") - kilobytes) * 1024 / FRAMES)
  return function() return 0 end
end
