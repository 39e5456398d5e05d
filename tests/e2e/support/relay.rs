//! Stands between one client and a test's server, to bring about what is otherwise a matter of timing.

use std::io;
use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};

use super::{Output, Running, eventually};

/// Relays for the client that `start` points at the given port, until it ends. Each line that the client sends goes
/// through `edit` on its way to the loopback port `server`.
pub fn relay(
    server: &str,
    start: impl FnOnce(u16) -> Running,
    mut edit: impl FnMut(String) -> String,
) -> Output {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let running = start(listener.local_addr().unwrap().port());
    let (client, _) = eventually("the client", || listener.accept().ok());
    let server = TcpStream::connect(format!("127.0.0.1:{server}")).unwrap();
    let mut from = server.try_clone().unwrap();
    let mut to = client.try_clone().unwrap();
    std::thread::spawn(move || io::copy(&mut from, &mut to));
    for line in BufReader::new(&client).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8(line)
            .map_or_else(|binary| binary.into_bytes(), |text| edit(text).into_bytes());
        (&server).write_all(&[&line[..], b"\n"].concat()).unwrap();
    }
    _ = server.shutdown(Shutdown::Both);
    running.finish()
}
