//! A compiler's command as the user gave it, and as a generated file may show it.
//!
//! A build's command often holds a password in a `-D`, and the builder's home folder in an `-I`. A
//! generated file is checked in and published, so it records the command without either:
//!
//! ```text
//! /opt/arm/bin/gcc -mcpu=cortex-m0 -Iinclude -I/home/me/sdk -DKEY=tulip7
//! gcc -mcpu=cortex-m0 -Iinclude -I... -DKEY=...
//! ```
//!
//! The dots stay, since `-DKEY` alone would mean 1 and give another table without a word.

use std::path::Path;
use std::str::FromStr;

/// What stands in place of a value or a path.
const OMITTED: &str = "...";

/// The flags whose `=` is known to bring a setting of the compiler. Any other may bring a
/// definition.
const SETTINGS: [&str; 11] = [
    "-m",
    "-f",
    "-W",
    "-C",
    "-std",
    "--std",
    "-specs",
    "--specs",
    "--target",
    "--edition",
    "--param",
];

/// The flags of one letter that a path follows with nothing between them.
const PATH_FLAGS: [&str; 5] = ["-I", "-L", "-B", "-F", "-T"];

/// A program and its flags, split as a shell would split them.
#[derive(Clone)]
pub(crate) struct CommandLine {
    pub(super) words: Vec<String>,
}

impl FromStr for CommandLine {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A path may have spaces, or Windows's backslashes.
        let words: Option<Vec<String>> = if Path::new(text).is_file() {
            Some(vec![text.to_owned()])
        } else {
            shlex::split(text)
        };
        match words.ok_or("a quote in the command is left open")? {
            words if words.is_empty() => {
                Err("give a compiler and its flags, such as 'cc -Iinclude'")
            }
            words => Ok(Self { words }),
        }
    }
}

impl CommandLine {
    /// The command without any definition's value or absolute path.
    pub fn redacted(&self) -> String {
        let programs: usize = self.words.iter().take_while(|word| !word.starts_with('-')).count();
        let shown = |(at, word): (usize, &String)| {
            // A program that is given by its path is most likely found by its name too.
            let is_program_path: bool = at < programs && absolute_path_in(word) == Some(0);
            let word: &str = if is_program_path { file_name(word) } else { word };
            let follows_setting: bool = at > 0 && ["-C", "--param"].contains(&&*self.words[at - 1]);
            let value: Option<usize> = if follows_setting { None } else { value_in(word) };
            match value.into_iter().chain(absolute_path_in(word)).min() {
                Some(start) => quoted(&format!("{}{OMITTED}", &word[..start])),
                None => quoted(word),
            }
        };
        self.words.iter().enumerate().map(shown).collect::<Vec<String>>().join(" ")
    }
}

/// Where the value of a definition starts, if the word could hold one.
fn value_in(word: &str) -> Option<usize> {
    // A comma or a blank may pass other flags on, as in `-Wp,-DKEY=1`.
    let (before, _) = word.split_once('=')?;
    let is_setting: bool = SETTINGS.iter().any(|flag| word.starts_with(flag))
        && !before.contains(',')
        && !word.contains(' ');
    (!is_setting).then_some(before.len() + 1)
}

/// Where the first absolute path starts, in the spelling of Unix or of Windows.
fn absolute_path_in(word: &str) -> Option<usize> {
    let starts_one = |at: &usize| {
        let (before, rest) = word.split_at(*at);
        let has_root: bool = matches!(
            rest.as_bytes(),
            [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..]
        );
        let part: &str = before.rsplit(['=', ',', ':', '@', ' ']).next().unwrap_or_default();
        // `-isystem/usr` is a flag and an absolute path, but `-Ilib/usr` has a relative one.
        let is_within_path: bool = !part.starts_with('-')
            || part.contains(['/', '\\'])
            || PATH_FLAGS.iter().any(|flag| part.len() > flag.len() && part.starts_with(flag));
        has_root && (part.is_empty() || !is_within_path)
    };
    word.char_indices().map(|(at, _)| at).find(starts_one)
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A word, in quotes if a shell would need them. shlex alone would quote every `=`, which makes a
/// command hard to read.
fn quoted(word: &str) -> String {
    let is_one_word: bool = shlex::split(word).is_some_and(|words| words == [word]);
    if is_one_word { word.to_owned() } else { shlex::try_quote(word).unwrap_or_default().into() }
}

#[cfg(test)]
mod tests {
    use super::CommandLine;

    fn redacted(command: &str) -> String {
        command.parse::<CommandLine>().unwrap().redacted()
    }

    #[test]
    fn values_and_absolute_paths_are_left_out() {
        for (given, expected) in [
            ("cc -DKEY=x -D KEY=x '-DF(a)=a b'", "cc -DKEY=... -D KEY=... -DF(a)=..."),
            ("cc --define-macro=K=x -Wp,-DK=x", "cc --define-macro=... -Wp,-DK=..."),
            ("cc -Wl,--defsym=K=7 -Wa,--defsym,K=7", "cc -Wl,--defsym=... -Wa,--defsym,K=..."),
            ("env K=a/b /opt/cc", "env K=... cc"),
            ("/opt/bin/ccache /opt/bin/gcc -c", "ccache gcc -c"),
            (
                "cc -I/a -I /a -isystem/a -L/a @/a /a.o",
                "cc -I... -I ... -isystem... -L... @... ...",
            ),
            ("cc --sysroot=/a -Wl,-rpath,/a", "cc --sysroot=... -Wl,-rpath,..."),
            ("cc -ffile-prefix-map=/a=. -specs=/a", "cc -ffile-prefix-map=... -specs=..."),
            (
                r"'C:\a\cc.exe' -IC:/a '-I\\host\a' '-include' 'D:\a.h'",
                "cc.exe -I... -I... -include ...",
            ),
            ("sh -c 'cc -DK=x \"$@\"'", "sh -c 'cc -DK=...'"),
            ("sh -c 'cd /a && cc'", "sh -c 'cd ...'"),
            ("rustc --cfg 'key=\"x\"' -L dependency=/a", "rustc --cfg key=... -L dependency=..."),
        ] {
            assert_eq!(redacted(given), expected);
        }
    }

    #[test]
    fn settings_and_relative_paths_stay() {
        for command in [
            "avr-gcc -mmcu=atmega328p -std=c99 -Os -DNDEBUG -Iinclude -I../lib/src -I lib/src",
            "tools/cc --target=thumbv6m-none-eabi --specs=nano.specs -Werror=all '-Imy lib/src'",
            "rustc --edition=2024 -C opt-level=3 -Ctarget-cpu=native",
        ] {
            assert_eq!(redacted(command), command);
        }
    }
}
