//! Text as a row of plain words, which is what phrases are matched against.

/// Small letters, with one space around each word. `.` ends a sentence, and it, `,`, `:` and `@`
/// are words too. `trace` gets each offset in `text` with the one that it becomes.
pub fn words(text: &str, mut trace: impl FnMut(usize, usize)) -> Vec<u8> {
    let text = text.as_bytes();
    let mut words = Vec::with_capacity(text.len() + text.len() / 4 + 4);
    words.push(b' ');
    for (at, &byte) in text.iter().enumerate() {
        trace(at, words.len());
        if byte.is_ascii_alphabetic() {
            words.push(byte.to_ascii_lowercase());
            continue;
        }
        let (before, after) = (words[words.len() - 1], text.get(at + 1).unwrap_or(&b' '));
        let sign = match byte {
            0x80.. => {
                words.push(byte);
                continue;
            }
            b'0'..=b'9' => {
                // As in `1gn0re`.
                let in_word = before.is_ascii_alphabetic() || after.is_ascii_alphabetic();
                words.push(if in_word { b"oi2eas6t89"[usize::from(byte - b'0')] } else { byte });
                continue;
            }
            b'.' | b'!' | b'?' | b';' if !after.is_ascii_alphanumeric() => Some(b'.'),
            // A line that was only wrapped goes on with a small letter.
            b'\n' if !after.is_ascii_lowercase() => Some(b'.'),
            b',' | b':' | b'@' => Some(byte),
            b'>' | b']' => Some(b':'),
            _ => None,
        };
        if before != b' ' {
            words.push(b' ');
        }
        if let Some(sign) = sign.filter(|&sign| !words.ends_with(&[sign, b' '])) {
            words.extend([sign, b' ']);
        }
    }
    if !words.ends_with(b" ") {
        words.push(b' ');
    }
    words
}
