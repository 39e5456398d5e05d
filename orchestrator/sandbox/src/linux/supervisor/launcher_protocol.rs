//! The messages between the referee and a launcher.
//!
//! A request is the length of a [`SupervisorConfig`] as JSON, and then that JSON, with the
//! [`Descriptors`] attached to its first byte. The socket is a stream, because a bot's arguments
//! and environment can be larger than a datagram. The reply is one native `i32`: the supervisor's
//! process id, or an `errno` negated.

use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use rustix::process::Pid;

use super::config::{Descriptors, SupervisorConfig};

const ANCILLARY_BYTES: usize = rustix::cmsg_space!(ScmRights(Descriptors::MAX_COUNT));

/// A request for a supervisor, as a launcher receives it.
pub(super) struct StartRequest {
    pub config: SupervisorConfig,
    /// In the order of [`Descriptors::to_list`].
    pub descriptors: Vec<OwnedFd>,
}

/// The supervisor that was started, or why the kernel refused to clone it.
pub(super) type StartReply = Result<Pid, Errno>;

pub(super) fn send_request(
    socket: &UnixStream,
    config: &SupervisorConfig,
    descriptors: &Descriptors<'_>,
) -> io::Result<()> {
    let json = serde_json::to_vec(config)?;
    let mut message = json.len().to_ne_bytes().to_vec();
    message.extend(json);

    let list = descriptors.to_list();
    let mut space = [MaybeUninit::uninit(); ANCILLARY_BYTES];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    let fits = ancillary.push(SendAncillaryMessage::ScmRights(&list));
    if !fits {
        return Err(Errno::TOOMANYREFS.into());
    }

    let mut unsent = &message[..];
    while !unsent.is_empty() {
        let data = [IoSlice::new(unsent)];
        let sent = retry_on_intr(|| {
            rustix::net::sendmsg(socket, &data, &mut ancillary, SendFlags::NOSIGNAL)
        })?;
        unsent = &unsent[sent..];
        ancillary.clear();
    }
    Ok(())
}

pub(super) fn receive_request(mut socket: &UnixStream) -> io::Result<StartRequest> {
    let mut length = [0; size_of::<usize>()];
    let mut space = [MaybeUninit::uninit(); ANCILLARY_BYTES];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        rustix::net::recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut length)],
            &mut ancillary,
            RecvFlags::CMSG_CLOEXEC,
        )
    })?;
    // With a descriptor missing, the bot could run outside its cgroup.
    if received.flags.contains(ReturnFlags::CTRUNC) {
        return Err(Errno::MFILE.into());
    }
    let descriptors = match ancillary.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(descriptors)) => descriptors.collect(),
        _ => Vec::new(),
    };
    socket.read_exact(&mut length[received.bytes..])?;

    let mut json = vec![0; usize::from_ne_bytes(length)];
    socket.read_exact(&mut json)?;
    Ok(StartRequest {
        config: serde_json::from_slice(&json)?,
        descriptors,
    })
}

/// Sends the reply, without allocating.
pub(super) fn send_reply(socket: &UnixStream, reply: StartReply) {
    let number = match reply {
        Ok(pid) => pid.as_raw_pid(),
        Err(error) => -error.raw_os_error(),
    };
    // If the referee has gone, the next read says so.
    _ = rustix::net::send(socket, &number.to_ne_bytes(), SendFlags::NOSIGNAL);
}

pub(super) fn receive_reply(mut socket: &UnixStream) -> io::Result<StartReply> {
    let mut bytes = [0; size_of::<i32>()];
    socket.read_exact(&mut bytes)?;
    let number = i32::from_ne_bytes(bytes);
    if number < 0 {
        return Ok(Err(Errno::from_raw_os_error(-number)));
    }
    let pid = Pid::from_raw(number).ok_or(io::ErrorKind::InvalidData)?;
    Ok(Ok(pid))
}

#[cfg(test)]
mod tests {
    use std::ffi::CString;
    use std::os::fd::AsFd;

    use super::*;

    #[test]
    fn a_request_larger_than_the_sockets_buffer_arrives_whole() {
        let argument = CString::new(vec![0xff; 1 << 18]).unwrap();
        let config = SupervisorConfig {
            arguments: vec![argument.clone()],
            ..SupervisorConfig::default()
        };
        let file = tempfile::tempfile().unwrap();
        let descriptors = Descriptors {
            stdin: file.as_fd(),
            stdout: file.as_fd(),
            stderr: file.as_fd(),
            channel: file.as_fd(),
            cgroup_join_files: vec![file.as_fd()],
        };
        let (referee, launcher) = UnixStream::pair().unwrap();
        let receiver = std::thread::spawn(move || receive_request(&launcher));
        send_request(&referee, &config, &descriptors).unwrap();
        let request = receiver.join().unwrap().unwrap();
        assert!(request.config.arguments == [argument]);
        assert_eq!(request.descriptors.len(), 5);
    }

    #[test]
    fn a_reply_is_a_process_or_an_error() {
        let (referee, launcher) = UnixStream::pair().unwrap();
        for reply in [Ok(rustix::process::getpid()), Err(Errno::NOSPC)] {
            send_reply(&launcher, reply);
            assert_eq!(receive_reply(&referee).unwrap(), reply);
        }
    }
}
