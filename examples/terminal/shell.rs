//! The program on the pty, and the thread that reads what it prints.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::Child;
use std::sync::{Arc, Mutex, MutexGuard, mpsc};

use pty_process::blocking::{Command, Pty, open};
use quadrille::prelude::*;
use quadrille::{Error, Result};

const SCROLLBACK_LINES: usize = 10_000;

pub struct Shell {
    child: Child,
    pty: Arc<Pty>,
    parser: Arc<Mutex<vt100::Parser>>,
    /// The reading thread hangs up on it.
    has_ended: Option<mpsc::Receiver<()>>,
}

impl Shell {
    /// Runs `command`, or else the user's shell.
    pub fn start(mut command: impl Iterator<Item = String>) -> Result<Self> {
        let program = command.next().or(std::env::var("SHELL").ok()).unwrap_or("sh".into());
        let (pty, other_end) = open().map_err(Error::other)?;
        pty.resize(pty_process::Size::new(24, 80)).map_err(Error::other)?;
        // The parser has no character set for lines, so curses is told to draw them in UTF-8.
        let settings =
            [("TERM", "xterm-256color"), ("LC_CTYPE", "C.UTF-8"), ("NCURSES_NO_UTF8_ACS", "1")];
        let child = Command::new(&program).args(command).envs(settings).spawn(other_end);
        let child = child.map_err(|error| Error::other(format!("{program}: {error}")))?;
        let parser = vt100::Parser::new(count(24.0), count(80.0), SCROLLBACK_LINES);
        Ok(Self { child, pty: pty.into(), parser: Arc::new(parser.into()), has_ended: None })
    }

    pub fn parser(&self) -> MutexGuard<'_, vt100::Parser> {
        self.parser.lock().expect("the parser does not panic")
    }

    /// From the first call on, whatever the program prints brings a frame.
    pub fn is_running(&mut self, app: &App) -> bool {
        let has_ended = self.has_ended.get_or_insert_with(|| {
            let (pty, parser, waker) = (self.pty.clone(), self.parser.clone(), app.waker());
            let (sender, receiver) = mpsc::channel();
            std::thread::spawn(move || {
                let mut bytes = [0; 1 << 14];
                while let Ok(len @ 1..) = (&*pty).read(&mut bytes) {
                    parser.lock().expect("drawing does not panic").process(&bytes[..len]);
                    waker.wake();
                }
                drop(sender);
                waker.wake();
            });
            receiver
        });
        has_ended.try_recv() == Err(mpsc::TryRecvError::Empty)
    }

    pub fn resize(&self, cells: Vec2) -> Result<()> {
        let (rows, columns, mut parser) = (count(cells.y), count(cells.x), self.parser());
        if parser.screen().size() != (rows, columns) {
            parser.set_size(rows, columns);
            self.pty
                .resize(pty_process::Size::new(rows.get(), columns.get()))
                .map_err(Error::other)?;
        }
        Ok(())
    }

    pub fn send(&self, bytes: &[u8]) -> Result<()> {
        if !bytes.is_empty() {
            self.parser().screen_mut().set_scrollback(0);
        }
        Ok((&*self.pty).write_all(bytes)?)
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        // It may have ended by itself.
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn count(cells: f32) -> NonZeroU16 {
    NonZeroU16::new(cells as u16).unwrap_or(NonZeroU16::MIN)
}
