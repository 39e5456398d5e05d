//! The layout of the shared memory, and its mapping.
#![expect(unsafe_code)]

use std::io;
use std::ops::Deref;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU32};
use std::time::Duration;

use rustix::fs::{MemfdFlags, SealFlags};

/// A power of two, so that a position may wrap round.
const RING_BYTES: usize = 1 << 14;
/// How long either side spins before it sleeps. It is well over the time that the other side takes
/// to wake, or else one sleep would lead to the next.
pub(super) const SPIN_TIME: Duration = Duration::from_micros(250);

/// A number with a cache line to itself.
#[repr(C, align(64))]
pub(super) struct Word(pub AtomicU32);

impl Word {
    pub fn get(&self) -> u32 {
        self.0.load(SeqCst)
    }

    pub fn set(&self, value: impl Into<u32>) {
        self.0.store(value.into(), SeqCst);
    }

    pub fn is_set(&self) -> bool {
        self.get() != 0
    }

    /// Clears it, and says whether it was set.
    pub fn take(&self) -> bool {
        self.is_set() && self.0.swap(0, SeqCst) != 0
    }
}

/// One direction. A position counts the bytes that have passed, and each side gives its own.
#[repr(C)]
pub(super) struct Ring {
    written: Word,
    read: Word,
    /// Set by a writer that has more than fits, so that the reader wakes it.
    pub wants_room: Word,
    bytes: [AtomicU8; RING_BYTES],
}

/// How many bytes lie between two positions. No position can make it more than a ring holds.
fn distance(from: u32, to: u32) -> usize {
    (to.wrapping_sub(from) as usize).min(RING_BYTES)
}

/// What the writer of a ring remembers.
#[derive(Clone, Copy, Default)]
pub(super) struct Writer {
    position: u32,
    /// The least room that there is. Asking the reader each time would cost a cache miss.
    known_room: usize,
}

impl Ring {
    pub fn room(&self, writer: Writer) -> usize {
        RING_BYTES - distance(self.read.get(), writer.position)
    }

    pub fn unread(&self, reader: u32) -> usize {
        distance(reader, self.written.get())
    }

    /// The `length` bytes from `position` on. The second part is what wraps round to the start.
    fn span(&self, position: u32, length: usize) -> [&[AtomicU8]; 2] {
        let (before, from) = self.bytes.split_at(position as usize % RING_BYTES);
        let unwrapped = length.min(from.len());
        [&from[..unwrapped], &before[..length - unwrapped]]
    }

    /// Writes as much of `bytes` as fits, and returns how much that was.
    pub fn write(&self, writer: &mut Writer, bytes: &[u8]) -> usize {
        if writer.known_room < bytes.len() {
            writer.known_room = self.room(*writer);
        }
        let length = writer.known_room.min(bytes.len());
        let mut unwritten = bytes;
        for part in self.span(writer.position, length) {
            for (slot, &byte) in part.iter().zip(unwritten) {
                slot.store(byte, Relaxed);
            }
            unwritten = &unwritten[part.len()..];
        }
        writer.known_room -= length;
        writer.position = writer.position.wrapping_add(length as u32);
        self.written.set(writer.position);
        length
    }

    /// Appends all that is unread to `out`, and returns how much that was.
    pub fn read(&self, reader: &mut u32, out: &mut Vec<u8>) -> usize {
        let length = self.unread(*reader);
        if length == 0 {
            return 0;
        }
        for part in self.span(*reader, length) {
            out.extend(part.iter().map(|slot| slot.load(Relaxed)));
        }
        *reader = reader.wrapping_add(length as u32);
        self.read.set(*reader);
        length
    }
}

/// All of the shared memory. It begins as zeros, and any bytes at all are a valid value.
#[repr(C)]
pub(super) struct Region {
    pub to_program: Ring,
    pub to_referee: Ring,
    /// The futex on which the program sleeps.
    pub is_program_asleep: Word,
    /// While it is set, the doorbell need not be rung.
    pub is_referee_watching: Word,
    pub may_program_spin: Word,
    pub is_input_closed: Word,
}

/// A [`Region`], mapped into this process.
pub(super) struct Mapping(*const Region);

impl Mapping {
    /// Makes a file for a region. Its size is sealed: a program that could shrink it would crash the
    /// referee, and one that could grow it would have memory that no limit counts.
    pub fn new_file() -> io::Result<OwnedFd> {
        let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
        let file = rustix::fs::memfd_create("messages", flags)?;
        rustix::fs::ftruncate(&file, size_of::<Region>() as u64)?;
        rustix::fs::fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW | SealFlags::SEAL)?;
        Ok(file)
    }

    /// Whether `file` is one that [`Mapping::new_file`] made.
    pub fn fits(file: BorrowedFd<'_>) -> bool {
        let seals = rustix::fs::fcntl_get_seals(file).unwrap_or(SealFlags::empty());
        let size = rustix::fs::fstat(file).map_or(0, |status| status.st_size);
        seals.contains(SealFlags::SHRINK) && size as usize == size_of::<Region>()
    }

    pub fn of(file: BorrowedFd<'_>) -> io::Result<Mapping> {
        if !Mapping::fits(file) {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        // SAFETY: the kernel chooses the address, so no memory that is in use is replaced.
        let address = unsafe {
            libc::mmap(
                std::ptr::null_mut(),
                size_of::<Region>(),
                libc::PROT_READ | libc::PROT_WRITE,
                libc::MAP_SHARED,
                file.as_raw_fd(),
                0,
            )
        };
        if address == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        Ok(Mapping(address.cast()))
    }
}

impl Deref for Mapping {
    type Target = Region;

    fn deref(&self) -> &Region {
        // SAFETY: the mapping is aligned to a page, and its file can't shrink. A region holds only
        // atomic integers, so another process may change it at any time.
        unsafe { &*self.0 }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the whole mapping, and nothing borrows it any longer.
        unsafe { libc::munmap(self.0.cast_mut().cast(), size_of::<Region>()) };
    }
}

#[cfg(test)]
mod tests {
    use std::os::fd::AsFd;

    use super::*;

    fn region() -> Mapping {
        Mapping::of(Mapping::new_file().unwrap().as_fd()).unwrap()
    }

    #[test]
    fn bytes_arrive_in_order_as_the_ring_and_its_positions_wrap() {
        let ring = &region().to_program;
        let mut reader = u32::MAX - 20_000;
        let mut writer = Writer {
            position: reader,
            known_room: 0,
        };
        ring.read.set(reader);
        let sent: Vec<u8> = (0..100_000u32).map(|number| (number % 251) as u8).collect();
        let mut received = Vec::new();
        for mut piece in sent.chunks(RING_BYTES + 777) {
            while !piece.is_empty() {
                piece = &piece[ring.write(&mut writer, piece)..];
                ring.read(&mut reader, &mut received);
            }
        }
        assert!(received == sent);
    }

    #[test]
    fn no_position_makes_the_other_side_pass_the_ring() {
        let ring = &region().to_referee;
        for position in [0, 6, 8, RING_BYTES as u32 + 8, 1 << 31, u32::MAX] {
            ring.written.set(position);
            let mut received = Vec::new();
            ring.read(&mut 7, &mut received);
            assert!(received.len() <= RING_BYTES, "{position}");
            ring.read.set(position);
            assert!(ring.write(&mut Writer::default(), &[0; 2 * RING_BYTES]) <= RING_BYTES);
        }
    }

    #[test]
    fn the_file_keeps_its_size() {
        let file = Mapping::new_file().unwrap();
        assert!(rustix::fs::ftruncate(&file, 0).is_err());
        assert!(rustix::fs::ftruncate(&file, 1 << 30).is_err());
        assert!(Mapping::of(tempfile::tempfile().unwrap().as_fd()).is_err());
    }
}
