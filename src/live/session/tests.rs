//! The whole run loop against a terminal emulator at the far end of a pipe, so that it runs on every platform.

use std::{
    io::{self, PipeReader, PipeWriter, Read, Write},
    thread::{self, JoinHandle},
};

use ratatui::layout::Size;

use super::run_on;
use crate::{
    dashboard::{Dashboard, Glyphs, Load, Theme},
    live::{Ending, Options},
    terminal::{Device, Incoming, Listener},
    timestep::{Rate, SECOND},
    trace::Setup,
};

const SIZE: Size = Size::new(80, 24);

/// Text to wait for on the screen, and the keys to send once it shows.
type Script = &'static [(&'static str, &'static str)];

struct PipedTerminal {
    output: Option<PipeWriter>,
    far_end: Option<JoinHandle<()>>,
    script: Script,
}

impl Device for PipedTerminal {
    fn listen(&mut self, listener: Listener) -> io::Result<()> {
        let (reader, writer) = io::pipe()?;
        let script = self.script;
        self.output = Some(writer);
        self.far_end = Some(thread::spawn(move || emulate(reader, &listener, script)));
        Ok(())
    }

    fn enter_raw_mode(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn leave_raw_mode(&mut self) -> io::Result<()> {
        self.output = None;
        self.far_end.take().unwrap().join().unwrap();
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.as_mut().unwrap().write(bytes)
    }

    fn size(&self) -> io::Result<Size> {
        Ok(SIZE)
    }
}

fn emulate(mut reader: PipeReader, listener: &Listener, mut script: Script) {
    let mut terminal = vt100::Parser::new(SIZE.height.try_into().unwrap(), SIZE.width.try_into().unwrap(), 0);
    let send = |text: &str| listener(Incoming::Bytes(text.into()));
    let mut since_query = Vec::new();
    let mut buffer = [0; 4096];
    while let count @ 1.. = reader.read(&mut buffer).unwrap() {
        for &byte in &buffer[..count] {
            terminal.process(&[byte]);
            since_query.push(byte);
            if since_query.ends_with(b"\x1b[6n") {
                let (row, column) = terminal.screen().cursor_position();
                send(&format!("\x1b[{};{}R", row + 1, column + 1));
                since_query.clear();
            } else if since_query.ends_with(b"\x1b[c") {
                send("\x1b[?62c");
            }
        }
        if let [(text, keys), rest @ ..] = script
            && terminal.screen().contents().contains(text)
        {
            send(keys);
            script = rest;
        }
    }
    assert!(script.is_empty(), "never saw {:?}", script[0].0);
    assert!(!terminal.screen().alternate_screen() && !terminal.screen().hide_cursor());
}

#[test]
fn a_run_draws_takes_keys_measures_replies_and_restores_the_terminal() {
    let script = &[("leftover time", "c"), ("drop:15", "\x03")];
    let theme = Theme { glyphs: Glyphs::Braille, has_colour: true };
    let mut dashboard = Dashboard::live(&Setup::default(), 0, Load::default(), Rate::hz(60), theme);
    let options = Options { duration: Some(60 * SECOND), ..Options::default() };
    let terminal = PipedTerminal { output: None, far_end: None, script };
    let outcome = run_on(Box::new(terminal), &mut dashboard, options).unwrap();
    assert_eq!(outcome.ending, Ending::Interrupted);
    assert!(outcome.acks.count() >= 2);
}
