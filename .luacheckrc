std = "luajit+love"
globals = { "love", "TICKSCOPE_POLICY" }
