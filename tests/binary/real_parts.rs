//! The dashboard through a real sshd on loopback, and in real tmux and GNU screen.

use std::{
    fs,
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    os::unix::fs::PermissionsExt,
    path::Path,
    process::{Child, Command},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use crate::{
    Scratch, json, number,
    pty::{BINARY, Link, Session, command},
    stdout,
    tools::installed,
};

struct Sshd {
    process: Child,
    port: u16,
}

impl Sshd {
    fn start(program: &Path, scratch: &Scratch) -> Self {
        for key in ["host", "user"] {
            assert!(
                Command::new("ssh-keygen")
                    .args(["-q", "-t", "ed25519", "-N", "", "-f", &scratch.path(key)])
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let settings = format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {}\nAuthorizedKeysFile {}\nPidFile none\n\
             StrictModes no\nUsePAM no\nPasswordAuthentication no\nDisableForwarding yes\n",
            scratch.path("host"),
            scratch.path("user.pub")
        );
        // Only root's sshd needs it, and only root can make it.
        fs::create_dir_all("/run/sshd").ok();
        let process =
            Command::new(program).args(["-D", "-f", &scratch.write("sshd_config", &settings)]).spawn().unwrap();
        let is_listening = |_| {
            TcpStream::connect(("127.0.0.1", port)).inspect_err(|_| thread::sleep(Duration::from_millis(20))).is_ok()
        };
        let sshd = Self { process, port };
        assert!((0..500).any(is_listening), "sshd did not start");
        sshd
    }
}

impl Drop for Sshd {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// Relays one connection to a port, delayed each way. Returns its own port.
fn relay(port: u16, delay: Duration) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let own_port = listener.local_addr().unwrap().port();
    let forward = move |mut from: TcpStream, mut to: TcpStream| {
        let (sender, queue) = mpsc::channel();
        to.set_nodelay(true).unwrap();
        thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = from.read(&mut buffer) {
                sender.send((Instant::now() + delay, buffer[..count].to_vec())).ok();
            }
        });
        thread::spawn(move || {
            for (due, bytes) in queue {
                thread::sleep(due.saturating_duration_since(Instant::now()));
                to.write_all(&bytes).ok();
            }
            to.shutdown(Shutdown::Write).ok();
        });
    };
    thread::spawn(move || {
        let (client, server) = (listener.accept().unwrap().0, TcpStream::connect(("127.0.0.1", port)).unwrap());
        forward(client.try_clone().unwrap(), server.try_clone().unwrap());
        forward(server, client);
    });
    own_port
}

#[test]
fn over_real_ssh_the_acknowledgement_includes_the_link() {
    let (Some(sshd), Some(ssh)) = (installed("sshd"), installed("ssh")) else { return };
    let scratch = Scratch::new();
    let sshd = Sshd::start(&sshd, &scratch);
    let settings = format!(
        "Port {}\nIdentityFile {}\nIdentitiesOnly yes\nUserKnownHostsFile {}\nStrictHostKeyChecking accept-new\nBatchMode yes\n",
        relay(sshd.port, Duration::from_millis(20)),
        scratch.path("user"),
        scratch.path("known_hosts")
    );
    let path = scratch.path("run.csv");
    let client = command(ssh).args([
        "-F",
        &scratch.write("ssh_config", &settings),
        "-tt",
        "127.0.0.1",
        BINARY,
        "--record",
        &path,
    ]);
    let mut session = Session::start(client, (80, 24), Link::default());
    session.wait_for("live, ssh");
    session.press("h");
    session.wait_for("│clamp ");
    session.press("q");
    assert!(session.wait_exit().success() && session.is_restored());

    let report = json(&["report", &path]);
    assert!(
        number(&report["terminal"]["ack_ms"]["p50"]) >= 40.0 && report["terminal"]["lost_acks"] == 0,
        "{}",
        report["terminal"]
    );
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains("# ssh: yes") && !text.contains("127.0.0.1"));
}

#[test]
fn in_real_tmux_the_acknowledgement_is_labelled_as_the_hop_to_it() {
    let Some(tmux) = installed("tmux") else { return };
    let scratch = Scratch::new();
    let path = scratch.path("run.csv");
    // With a duration, the server goes away by itself even if the test fails.
    let arguments = [
        "-S",
        &scratch.path("socket"),
        "-f",
        "/dev/null",
        "new-session",
        BINARY,
        "--record",
        &path,
        "--duration",
        "60s",
    ];
    let mut session = Session::start(command(tmux).args(arguments), (80, 25), Link::default());
    session.wait_for("ack covers only the hop to tmux");
    session.press("c");
    session.wait_for("lags behind");
    session.press("q");
    assert!(session.wait_exit().success());
    assert!(stdout(&["report", &path]).contains("only the hop to tmux"));
}

#[test]
fn in_gnu_screen_with_no_alternate_screen_the_summary_overprints_nothing() {
    let Some(screen) = installed("screen") else { return };
    let scratch = Scratch::new();
    let script = "\"$0\" --duration 1s; echo finished; read -r _";
    let settings = scratch.write("screenrc", "altscreen off\nautodetach off\n");
    fs::set_permissions(scratch.folder(), fs::Permissions::from_mode(0o700)).unwrap();
    let screen = command(screen).env("SCREENDIR", scratch.folder());
    let mut session =
        Session::start(screen.args(["-U", "-c", &settings, "sh", "-c", script, BINARY]), (80, 24), Link::default());
    session.wait_for("finished");
    let shown = session.screen();
    session.press("\n");
    session.wait_exit();
    assert!(shown.contains("again: tickscope") && !shown.contains('│'), "{shown}");
}
