//! A word after quote removal, and the expansions that need nothing but its text.

const MAX_ALTERNATIVES: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub text: String,
    pub typed: String,
    /// Part of it is known only when it runs.
    pub dynamic: bool,
    /// A variable or braces shape it, even if the result is known.
    pub expanded: bool,
    pub glob: bool,
    /// What it may stand for as a path, where that is better known than `text`.
    pub guesses: Vec<String>,
    /// The programs that its substitutions run.
    pub from: Vec<String>,
    /// Where `text` has an unquoted `{`, `,` or `}`.
    pub braces: Vec<usize>,
}

impl Word {
    pub fn literal(text: &str) -> Self {
        let typed = shlex::try_quote(text).map_or_else(|_| text.into(), String::from);
        Self { text: text.into(), typed, ..Self::default() }
    }

    /// The same word from a byte on, such as the value in `--output=x`.
    pub fn tail(&self, at: usize) -> Self {
        let guesses = self.guesses.iter().filter_map(|it| it.strip_prefix(&self.text[..at]));
        let guesses = guesses.map(String::from).collect();
        Self { text: self.text[at..].into(), guesses, ..self.clone() }
    }

    pub fn joined(words: &[Self]) -> Self {
        let texts: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
        let dynamic = words.iter().any(|word| word.dynamic);
        let glob = words.iter().any(|word| word.glob);
        Self { text: texts.join(" "), dynamic, glob, ..Self::default() }
    }

    pub fn values(&self) -> &[String] {
        if self.guesses.is_empty() { std::slice::from_ref(&self.text) } else { &self.guesses }
    }

    /// Adds the words that its braces stand for, or itself as unknown if they are too many.
    pub fn expand_into(mut self, words: &mut Vec<Self>) {
        if self.braces.is_empty() {
            return words.push(self);
        }
        let (first, mut pending) = (words.len(), vec![self.clone()]);
        while let Some(word) = pending.pop() {
            if word.braces.len() > 2 * MAX_ALTERNATIVES
                || words.len() - first + pending.len() > MAX_ALTERNATIVES
            {
                words.truncate(first);
                (self.dynamic, self.expanded) = (true, true);
                return words.push(self);
            }
            match word.first_group() {
                Some(marks) => {
                    pending.extend(marks.windows(2).rev().map(|pair| {
                        word.choose([marks[0], pair[0], pair[1], marks[marks.len() - 1]])
                    }))
                }
                None if word.text.is_empty() => {}
                None => {
                    let is_sequence = word.braces.len() > 1 && word.text.contains("..");
                    words.push(Self { dynamic: word.dynamic || is_sequence, ..word });
                }
            }
        }
    }

    /// Where the first braces with a comma open, divide and close.
    fn first_group(&self) -> Option<Vec<usize>> {
        let byte = |at: usize| self.text.as_bytes()[at];
        (0..self.braces.len()).filter(|&index| byte(self.braces[index]) == b'{').find_map(|index| {
            let (mut marks, mut depth) = (vec![self.braces[index]], 0);
            for &at in &self.braces[index + 1..] {
                match (byte(at), depth) {
                    (b'{', _) => depth += 1,
                    (b',', 0) => marks.push(at),
                    (b'}', 0) if marks.len() > 1 => return Some([marks, vec![at]].concat()),
                    (b'}', 1..) => depth -= 1,
                    _ => {}
                }
            }
            None
        })
    }

    fn choose(&self, [open, before, after, close]: [usize; 4]) -> Self {
        let (mut text, mut braces) = (String::new(), Vec::new());
        for part in [0..open, before + 1..after, close + 1..self.text.len()] {
            let inside = self.braces.iter().filter(|at| part.contains(at));
            braces.extend(inside.map(|at| at - part.start + text.len()));
            text.push_str(&self.text[part]);
        }
        Self { text, braces, expanded: true, guesses: Vec::new(), ..self.clone() }
    }
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The variable that `NAME=...`, `NAME+=...` or `NAME[...]=...` sets.
pub fn assigned_name(text: &str) -> Option<&str> {
    let (name, rest) = text.split_at(text.bytes().take_while(|it| is_name_byte(*it)).count());
    let assigns = rest.starts_with('=')
        || rest.starts_with("+=")
        || rest.starts_with('[') && (rest.contains("]=") || rest.contains("]+="));
    (assigns && name.starts_with(|it: char| !it.is_ascii_digit())).then_some(name)
}

/// The text of `$'...'` and how many bytes it takes, given what follows the opening quote.
pub fn ansi_c(rest: &str) -> Option<(String, usize)> {
    let (bytes, mut text, mut at) = (rest.as_bytes(), Vec::new(), 0);
    loop {
        let byte = *bytes.get(at)?;
        at += 1;
        match byte {
            b'\'' => break,
            b'\\' => {}
            _ => {
                text.push(byte);
                continue;
            }
        }
        let escape = *bytes.get(at)?;
        let (skip, radix, most) = match escape {
            b'0'..=b'7' => (0, 8, 3),
            b'x' => (1, 16, 2),
            b'u' => (1, 16, 4),
            b'U' => (1, 16, 8),
            b'c' => return None,
            _ => {
                match b"abeEfnrtv\\'\"?".iter().position(|it| *it == escape) {
                    Some(index) => text.push(b"\x07\x08\x1b\x1b\x0c\n\r\t\x0b\\'\"?"[index]),
                    None => text.extend([b'\\', escape]),
                }
                at += 1;
                continue;
            }
        };
        at += skip;
        let digits =
            bytes[at..].iter().take(most).take_while(|it| char::from(**it).is_digit(radix));
        let end = at + digits.count();
        let code = u32::from_str_radix(&rest[at..end], radix).ok()?;
        match most {
            2 | 3 => text.push(code as u8),
            _ => text.extend(char::from_u32(code)?.to_string().bytes()),
        }
        at = end;
    }
    // A shell cuts the string at NUL.
    text.truncate(text.iter().position(|it| *it == 0).unwrap_or(text.len()));
    Some((String::from_utf8_lossy(&text).into_owned(), at))
}
