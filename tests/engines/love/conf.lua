function love.conf(settings)
  local windowed = os.getenv("WINDOW") == "1"
  settings.identity = "tickscope-test"
  settings.window.width, settings.window.height, settings.window.vsync = 160, 120, 0
  settings.modules.window, settings.modules.graphics = windowed, windowed
  settings.modules.audio, settings.modules.sound, settings.modules.joystick = false, false, false
end
