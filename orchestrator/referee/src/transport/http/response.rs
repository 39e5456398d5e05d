//! Finds the end of an HTTP/1 response in the bytes that have come so far.

use bytesize::ByteSize;
use httparse::Status;

/// The largest reply, headers included.
pub(super) const MAX_BYTES: usize = 1 << 20;

#[derive(Debug, PartialEq)]
pub(super) struct Response {
    pub status: u16,
    pub body: Vec<u8>,
    /// Whether the connection can carry another request.
    pub is_reusable: bool,
}

fn too_large() -> String {
    format!("a reply of over {}", ByteSize(MAX_BYTES as u64))
}

/// The response, or `None` if more is to come. `is_closed` says that no more will.
pub(super) fn parse(bytes: &[u8], is_closed: bool) -> Result<Option<Response>, String> {
    match parse_whole(bytes, is_closed)? {
        _ if bytes.len() > MAX_BYTES => Err(too_large()),
        None if is_closed => Err("a reply that was cut off".into()),
        response => Ok(response),
    }
}

fn parse_whole(mut bytes: &[u8], is_closed: bool) -> Result<Option<Response>, String> {
    loop {
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut head = httparse::Response::new(&mut headers);
        let Status::Complete(length) = head
            .parse(bytes)
            .map_err(|error| format!("a reply that is not HTTP ({error})"))?
        else {
            return Ok(None);
        };
        bytes = &bytes[length..];
        let status = head.code.unwrap_or(0);
        if (100..200).contains(&status) {
            continue;
        }
        let header = |name: &str| {
            let header = head
                .headers
                .iter()
                .find(|header| header.name.eq_ignore_ascii_case(name))?;
            Some(String::from_utf8_lossy(header.value).trim().to_lowercase())
        };
        let framed = match (header("transfer-encoding"), header("content-length")) {
            _ if status == 204 || status == 304 => Some((Vec::new(), 0)),
            (Some(coding), _) if coding.contains("chunked") => unchunk(bytes)?,
            (_, Some(length)) => match length
                .parse::<usize>()
                .map_err(|_| "a reply with a wrong Content-Length")?
            {
                length if length > MAX_BYTES => return Err(too_large()),
                length => bytes.get(..length).map(|body| (body.into(), length)),
            },
            _ => is_closed.then(|| (bytes.into(), bytes.len())),
        };
        let connection = header("connection").unwrap_or_default();
        let stays_open = connection.contains("keep-alive")
            || (head.version == Some(1) && !connection.contains("close"));
        return Ok(framed.map(|(body, used)| Response {
            status,
            body,
            is_reusable: stays_open && !is_closed && used == bytes.len(),
        }));
    }
}

/// The body, and how many bytes it took.
fn unchunk(bytes: &[u8]) -> Result<Option<(Vec<u8>, usize)>, String> {
    let mut body = Vec::new();
    let mut at = 0;
    loop {
        let Status::Complete((header, size)) =
            httparse::parse_chunk_size(&bytes[at..]).map_err(|_| "a reply with a wrong chunk")?
        else {
            return Ok(None);
        };
        let start = at + header;
        let size = usize::try_from(size)
            .ok()
            .filter(|&size| size <= MAX_BYTES)
            .ok_or_else(too_large)?;
        if size == 0 {
            // Any trailers end with a blank line.
            return Ok(memchr::memmem::find(&bytes[start - 2..], b"\r\n\r\n")
                .map(|end| (body, start + end + 2)));
        }
        let Some(chunk) = bytes.get(start..start + size + 2) else {
            return Ok(None);
        };
        body.extend_from_slice(&chunk[..size]);
        at = start + size + 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_framing_ends_exactly_at_its_last_byte() {
        for (text, is_reusable) in [
            ("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nleft", true),
            (
                "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.0 200 OK\r\ncontent-length: 4\r\n\r\nleft",
                false,
            ),
            (
                "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nl\r\n3;x=y\r\neft\r\n0\r\n\r\n",
                true,
            ),
            (
                "HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nleft\r\n0\r\nA: b\r\n\r\n",
                false,
            ),
        ] {
            assert!(
                (0..text.len()).all(|length| parse(&text.as_bytes()[..length], false) == Ok(None)),
                "{text:?}"
            );
            assert_eq!(
                parse(text.as_bytes(), false),
                Ok(Some(Response {
                    status: 200,
                    body: "left".into(),
                    is_reusable
                }))
            );
        }
        assert_eq!(
            parse(b"HTTP/1.0 200 OK\r\n\r\nleft", true)
                .unwrap()
                .unwrap()
                .body,
            b"left"
        );
    }

    #[test]
    fn a_huge_reply_is_refused_before_it_is_read() {
        assert_eq!(
            parse(
                b"HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\n",
                false
            ),
            Err(too_large())
        );
        assert_eq!(
            parse(
                b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nffffffffffffffff\r\n",
                false
            ),
            Err(too_large())
        );
    }
}
