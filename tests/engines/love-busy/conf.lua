function love.conf(settings)
  settings.identity = "tickscope-test"
  settings.modules.window, settings.modules.graphics = false, false
  settings.modules.audio, settings.modules.sound, settings.modules.joystick = false, false, false
end
