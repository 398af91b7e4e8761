//! Takes the terminal over, and gives it back on every way out.

use std::io::{self, BufWriter, Stdout};
use std::sync::Once;
use std::{panic, thread};

use anyhow::Result;
use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{
    self, BeginSynchronizedUpdate, EndSynchronizedUpdate, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{cursor, execute, queue};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::app::App;
use super::view;

pub struct Screen {
    terminal: Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    uses_mouse: bool,
}

impl Screen {
    pub fn enter(uses_mouse: bool) -> Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(restore_on_panic);
        let screen = Self { terminal: blank_terminal()?, uses_mouse };
        screen.take_over()?;
        Ok(screen)
    }

    pub fn draw(&mut self, app: &mut App) -> Result<()> {
        // Some consoles lack this mode; they only flicker more.
        let _ = queue!(self.terminal.backend_mut(), BeginSynchronizedUpdate);
        self.terminal.draw(|frame| view::draw(frame, app))?;
        let _ = execute!(self.terminal.backend_mut(), EndSynchronizedUpdate);
        Ok(())
    }

    /// Asks the terminal itself to copy, which reaches the user's own machine over SSH.
    pub fn copy(&mut self, text: &str) -> Result<()> {
        match execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text)) {
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Lends the terminal to something else.
    pub fn while_away<T>(&mut self, other: impl FnOnce() -> T) -> Result<T> {
        restore();
        let result = other();
        self.take_over()?;
        self.terminal = blank_terminal()?;
        Ok(result)
    }

    fn take_over(&self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, terminal::Clear(terminal::ClearType::All))?;
        // Where this is not supported, pastes are recognised as bursts of keys.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        if self.uses_mouse { execute!(io::stdout(), EnableMouseCapture) } else { Ok(()) }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // After a panic the hook has done it, and a second time would move the cursor.
        if !thread::panicking() {
            restore();
        }
    }
}

fn blank_terminal() -> io::Result<Terminal<CrosstermBackend<BufWriter<Stdout>>>> {
    Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))
}

/// Tries every step, whichever of them fail.
fn restore() {
    let _ = execute!(io::stdout(), DisableMouseCapture);
    let _ = execute!(io::stdout(), DisableBracketedPaste);
    let _ = execute!(io::stdout(), EndSynchronizedUpdate);
    let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}

/// A panic on another thread costs only that thread's work, and must not write over the screen.
fn restore_on_panic() {
    let (interface, report) = (thread::current().id(), panic::take_hook());
    panic::set_hook(Box::new(move |panic| {
        tracing::error!(location = panic.location().map(ToString::to_string), "panicked");
        if thread::current().id() == interface {
            restore();
            report(panic);
        }
    }));
}

/// Completes when the system asks the process to end.
#[cfg(unix)]
pub fn told_to_end() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let [mut terminate, mut hangup, mut interrupt] = [
        signal(SignalKind::terminate())?,
        signal(SignalKind::hangup())?,
        signal(SignalKind::interrupt())?,
    ];
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn told_to_end() -> io::Result<impl Future<Output = ()>> {
    let mut closed = tokio::signal::windows::ctrl_close()?;
    Ok(async move { closed.recv().await.unwrap_or_default() })
}

/// Returns when the shell resumes the process. Windows has no such thing.
pub fn suspend() -> io::Result<()> {
    #[cfg(unix)]
    signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
    Ok(())
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    /// Run by the test below, in a process of its own.
    #[test]
    #[ignore = "needs a terminal"]
    fn panics_with_the_screen_up() {
        let _screen = Screen::enter(true).unwrap();
        panic!("on purpose");
    }

    #[test]
    fn a_panic_restores_the_terminal_and_is_then_reported() {
        let pty =
            portable_pty::native_pty_system().openpty(portable_pty::PtySize::default()).unwrap();
        let mut command = portable_pty::CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--ignored", "--nocapture", "panics_with_the_screen_up"]);
        let modes_before = pty.master.get_termios();
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut screen = vt100::Parser::new(60.try_into().unwrap(), 120.try_into().unwrap(), 0);
        let mut output = Vec::new();
        let _ = pty.master.try_clone_reader().unwrap().read_to_end(&mut output);
        screen.process(&output);
        assert!(!child.wait().unwrap().success());
        assert!(String::from_utf8_lossy(&output).contains("\x1b[?1049h"));
        assert!(
            !screen.screen().alternate_screen()
                && screen.screen().contents().contains("on purpose")
        );
        assert_eq!(pty.master.get_termios(), modes_before);
    }
}
