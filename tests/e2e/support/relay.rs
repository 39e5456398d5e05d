//! Stands between one client and a test's server, to bring about what is otherwise a matter of
//! timing.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::thread;

use super::output::Output;
use super::scratch::Scratch;
use super::wait::eventually;

/// Runs the binary with `line` and a `--nats` flag that leads through this relay to the loopback
/// port `server_port`. Each line of text that the binary sends goes through `edit` on its way.
pub fn relay(
    scratch: &Scratch,
    line: &str,
    server_port: u16,
    mut edit: impl FnMut(String) -> String,
) -> Output {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    let running = scratch.start(&format!("{line} --nats nats://{address}"));
    let (client, _) = eventually("the client", || listener.accept().ok());
    let mut server = TcpStream::connect((Ipv4Addr::LOCALHOST, server_port)).unwrap();

    let mut from_server = server.try_clone().unwrap();
    let mut to_client = client.try_clone().unwrap();
    thread::spawn(move || io::copy(&mut from_server, &mut to_client));

    for sent in BufReader::new(&client).split(b'\n').map_while(Result::ok) {
        let mut relayed = match String::from_utf8(sent) {
            Ok(text) => edit(text).into_bytes(),
            Err(binary) => binary.into_bytes(),
        };
        relayed.push(b'\n');
        server.write_all(&relayed).unwrap();
    }
    _ = server.shutdown(Shutdown::Both);
    running.finish()
}
