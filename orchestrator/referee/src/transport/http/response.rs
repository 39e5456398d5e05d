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
    let response = parse_whole(bytes, is_closed)?;
    if bytes.len() > MAX_BYTES {
        return Err(too_large());
    }
    if response.is_none() && is_closed {
        return Err("a reply that was cut off".into());
    }
    Ok(response)
}

fn parse_whole(bytes: &[u8], is_closed: bool) -> Result<Option<Response>, String> {
    let mut rest = bytes;
    loop {
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut head = httparse::Response::new(&mut headers);
        let parsed = head
            .parse(rest)
            .map_err(|error| format!("a reply that is not HTTP ({error})"))?;
        let Status::Complete(head_length) = parsed else {
            return Ok(None);
        };
        rest = &rest[head_length..];
        let status = head.code.unwrap_or(0);
        let is_interim = (100..200).contains(&status);
        if is_interim {
            continue;
        }
        let Some(body) = read_body(&head, rest, is_closed)? else {
            return Ok(None);
        };
        let is_reusable = stays_open(&head) && !is_closed && body.framed_length == rest.len();
        return Ok(Some(Response {
            status,
            body: body.content,
            is_reusable,
        }));
    }
}

/// A response's body, and how many bytes it took on the wire.
struct Body {
    content: Vec<u8>,
    framed_length: usize,
}

impl Body {
    fn plain(content: &[u8]) -> Body {
        Body {
            content: content.into(),
            framed_length: content.len(),
        }
    }
}

/// A header's value, in lower case.
fn header(head: &httparse::Response<'_, '_>, name: &str) -> Option<String> {
    let header = head
        .headers
        .iter()
        .find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(header.value).trim().to_lowercase())
}

fn stays_open(head: &httparse::Response<'_, '_>) -> bool {
    let connection = header(head, "connection").unwrap_or_default();
    let is_http_1_1 = head.version == Some(1);
    connection.contains("keep-alive") || (is_http_1_1 && !connection.contains("close"))
}

/// The body at the start of `bytes`, once it is whole.
fn read_body(
    head: &httparse::Response<'_, '_>,
    bytes: &[u8],
    is_closed: bool,
) -> Result<Option<Body>, String> {
    if matches!(head.code, Some(204 | 304)) {
        return Ok(Some(Body::plain(&[])));
    }
    if header(head, "transfer-encoding").is_some_and(|coding| coding.contains("chunked")) {
        return read_chunks(bytes);
    }
    let Some(length) = header(head, "content-length") else {
        return Ok(is_closed.then(|| Body::plain(bytes)));
    };
    let length: usize = length
        .parse()
        .map_err(|_| "a reply with a wrong Content-Length")?;
    if length > MAX_BYTES {
        return Err(too_large());
    }
    Ok(bytes.get(..length).map(Body::plain))
}

fn read_chunks(bytes: &[u8]) -> Result<Option<Body>, String> {
    const LINE_END: usize = "\r\n".len();
    let mut content = Vec::new();
    let mut offset = 0;
    loop {
        let parsed = httparse::parse_chunk_size(&bytes[offset..])
            .map_err(|_| "a reply with a wrong chunk")?;
        let Status::Complete((size_line, size)) = parsed else {
            return Ok(None);
        };
        if size > MAX_BYTES as u64 {
            return Err(too_large());
        }
        let start = offset + size_line;
        if size == 0 {
            // Any trailers end with a blank line.
            let trailers = memchr::memmem::find(&bytes[start - LINE_END..], b"\r\n\r\n");
            return Ok(trailers.map(|length| Body {
                content,
                framed_length: start + length + LINE_END,
            }));
        }
        let end = start + size as usize;
        offset = end + LINE_END;
        if offset > bytes.len() {
            return Ok(None);
        }
        content.extend_from_slice(&bytes[start..end]);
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
