//! The type of an array's elements, and what it makes of a value.
//!
//! A value beyond its type is taken only if every compiler would store the same:
//!
//! ```text
//! uint8_t   257    1, with a note
//! int       2^32   refused, since the width of `int` varies
//! char      200    refused, since the sign of `char` varies
//! u8        257    refused, as Rust refuses it
//! ```
//!
//! Names are known by their usual spellings, such as `uint8`, `u8`, `BYTE` or `q15_t`, because the
//! headers that define them are not read.

use dabiao_codegen::builder::Scalar;
use num::{BigInt, BigRational};

use super::number::SourceNumber;
use crate::options::{Message, message};
use crate::sources::Spec;

/// A declared type, in any of the languages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ElementType {
    /// No type is declared, or none that is known. Values stay as they are written.
    Unknown,
    Integer(IntegerType),
    /// C's `char`, which is signed for some compilers.
    PlainChar,
    Bool,
    Single,
    Double,
}

/// The range of an integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct IntegerType {
    /// The greatest width that it has on any chip.
    bits: u32,
    is_signed: bool,
    /// Whether every compiler takes a value beyond the type, and keeps the same bits of it.
    wraps: bool,
}

impl ElementType {
    fn integer(bits: u32, is_signed: bool, wraps: bool) -> Self {
        Self::Integer(IntegerType { bits, is_signed, wraps })
    }

    /// The type of a name that has its width in it, such as `uint8` or `s16`.
    fn sized(name: &str, wraps: bool) -> Option<Self> {
        let (sign, bits): (&str, &str) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let bits: u32 = bits.parse().ok().filter(|bits| [8, 16, 32, 64].contains(bits))?;
        match (sign, bits) {
            ("u" | "uint" | "u_int" | "guint" | "uint_least" | "char", _) => {
                Some(Self::integer(bits, false, wraps))
            }
            ("i" | "s" | "int" | "sint" | "gint" | "int_least", _) => {
                Some(Self::integer(bits, true, wraps))
            }
            ("uint_fast" | "int_fast", _) => Some(Self::integer(bits, sign == "int_fast", false)),
            ("f" | "float", 32) => Some(Self::Single),
            ("f" | "float", 64) => Some(Self::Double),
            _ => None,
        }
    }

    /// A primitive type of Rust. No literal that is read has over 64 bits, so the widest types need
    /// only hold those, with a sign.
    pub fn of_rust(name: &str) -> Option<Self> {
        match name {
            "usize" | "u128" => Some(Self::integer(64, false, false)),
            "isize" | "i128" => Some(Self::integer(65, true, false)),
            _ if name.len() <= 3 => Self::sized(name, false),
            _ => None,
        }
    }

    /// A `dtype` of numpy, or a type code of the module `array`.
    pub fn of_python(name: &str) -> Option<Self> {
        match name {
            "b" | "byte" => Some(Self::integer(8, true, false)),
            "B" | "ubyte" => Some(Self::integer(8, false, false)),
            "h" | "H" => Some(Self::integer(16, name == "h", false)),
            "i" | "I" => Some(Self::integer(32, name == "i", false)),
            "l" | "q" | "int" => Some(Self::integer(64, true, false)),
            "L" | "Q" => Some(Self::integer(64, false, false)),
            "f" | "single" => Some(Self::Single),
            "d" | "float" | "double" => Some(Self::Double),
            "bool" | "bool_" => Some(Self::Bool),
            // numpy's `u8` has eight bytes.
            _ if name.len() > 3 => Self::sized(name, false),
            _ => None,
        }
    }

    /// The type that a declaration's words name. Those that name none, such as `PROGMEM`, are
    /// passed over.
    pub fn of_c(words: &[&str]) -> Option<Self> {
        let count = |wanted: &str| words.iter().filter(|&&word| word == wanted).count();
        let (is_signed, has_sign) =
            (count("unsigned") == 0, count("unsigned") + count("signed") > 0);
        let by_keywords: Option<Self> = match () {
            () if count("double") > 0 => Some(Self::Double),
            () if count("float") > 0 => Some(Self::Single),
            () if count("char") > 0 && !has_sign => Some(Self::PlainChar),
            () if count("char") > 0 => Some(Self::integer(8, is_signed, true)),
            () if count("short") > 0 => Some(Self::integer(16, is_signed, true)),
            () if count("long") > 0 => Some(Self::integer(64, is_signed, count("long") > 1)),
            () if count("int") > 0 || has_sign => Some(Self::integer(32, is_signed, false)),
            () => None,
        };
        let mut named = words.iter().filter_map(|word| Self::of_c_name(word)).chain(by_keywords);
        named.next().filter(|&first| named.all(|other| other == first))
    }

    /// The type that one name stands for by custom, as in Arduino, Windows or CMSIS.
    fn of_c_name(name: &str) -> Option<Self> {
        let lowercase: String = name.to_ascii_lowercase();
        let bare: &str = lowercase.trim_start_matches('_').trim_start_matches("prog_");
        match bare.trim_end_matches("_t") {
            "bool" | "boolean" => Some(Self::Bool).filter(|_| !name.starts_with('B')),
            "byte" | "uchar" | "u_char" => Some(Self::integer(8, false, true)),
            "ushort" | "u_short" => Some(Self::integer(16, false, true)),
            "word" | "dword" | "uint" | "u_int" => Some(Self::integer(32, false, false)),
            "size" | "uintptr" | "ulong" if name == bare && bare != "size" => {
                Some(Self::integer(64, false, false))
            }
            "q7" => Some(Self::integer(8, true, true)),
            "q15" => Some(Self::integer(16, true, true)),
            "q31" => Some(Self::integer(32, true, true)),
            sized => Self::sized(sized, true),
        }
    }

    /// Whether the type keeps no more than a value's lowest `bits`, on every compiler.
    pub fn wraps_within(self, bits: u32) -> bool {
        matches!(self, Self::Integer(integer) if integer.wraps && integer.bits <= bits)
    }

    /// The generator's name for this type, for a result that keeps it.
    pub fn scalar(self) -> Option<Scalar> {
        Some(match self {
            Self::Unknown => return None,
            Self::Integer(IntegerType { bits, is_signed: true, .. }) => {
                Scalar::Signed(bits.min(64))
            }
            Self::Integer(IntegerType { bits, .. }) => Scalar::Unsigned(bits),
            Self::PlainChar => Scalar::Signed(8),
            Self::Bool => Scalar::Bool,
            Self::Single => Scalar::Float(32),
            Self::Double => Scalar::Float(64),
        })
    }

    /// The type that these words of C name on a chip whose `int` has `int_bits`, and whose `long`
    /// has 32. Where `int` has 16, as on AVR, a `double` is a `float`.
    pub fn on_chip(self, words: &[&str], int_bits: u32) -> Self {
        let has = |names: &[&str]| words.iter().any(|word| names.contains(word));
        let is_signed: bool = match self {
            Self::Double if int_bits == 16 => return Self::Single,
            Self::Integer(IntegerType { is_signed, wraps: false, .. }) => is_signed,
            _ => return self,
        };
        match () {
            () if has(&["long", "ulong"]) => Self::integer(32, is_signed, true),
            () if has(&["int", "unsigned", "signed", "word", "uint", "size_t", "uintptr_t"]) => {
                Self::integer(int_bits, is_signed, true)
            }
            () => self,
        }
    }

    /// The type's least width, if it stays unsigned in C's arithmetic. Narrower types are promoted
    /// to `int`.
    pub fn unsigned_bits(self) -> Option<u32> {
        match self {
            Self::Integer(IntegerType { bits: 32.., is_signed: false, .. }) => Some(32),
            _ => None,
        }
    }

    /// The number that a variable of this type would hold. The error is a clause.
    pub fn convert(self, number: SourceNumber) -> Result<SourceNumber, Message> {
        let whole = || number.whole().ok_or("is not a whole number that its integer type can hold");
        match self {
            Self::Unknown => Ok(number),
            Self::Integer(integer) => integer
                .convert(whole()?, matches!(number, SourceNumber::Whole(_)))
                .map(SourceNumber::Whole),
            Self::PlainChar => match whole()? {
                ascii @ 0..=127 => Ok(SourceNumber::Whole(ascii)),
                _ => Err(message!(
                    "is in a `char`, whose sign depends on the compiler; declare it \
                          `signed char` or `unsigned char`, or give {}",
                    Spec::CC
                )),
            },
            Self::Bool => match whole()? {
                truth @ (0 | 1) => Ok(SourceNumber::Truth(truth == 1)),
                _ => Err("is neither 0 nor 1, but its type is boolean".into()),
            },
            Self::Single => to_float(number, |value| (value as f32).into(), |x| (x as f32).into()),
            Self::Double => to_float(number, |value| value as f64, |double| double),
        }
    }
}

/// Rounds a number to a float type, given how that type rounds an integer and a double.
fn to_float(
    number: SourceNumber,
    from_whole: fn(i128) -> f64,
    from_double: fn(f64) -> f64,
) -> Result<SourceNumber, Message> {
    match &number {
        SourceNumber::Whole(value) if from_whole(*value) as i128 != *value => {
            SourceNumber::real(BigRational::from(BigInt::from(*value)), from_whole(*value))
        }
        SourceNumber::Real(real) if from_double(real.compiled) != real.compiled => {
            SourceNumber::real(real.written.clone(), from_double(real.compiled))
        }
        SourceNumber::Truth(truth) => Ok(SourceNumber::Whole((*truth).into())),
        _ => Ok(number),
    }
}

impl IntegerType {
    fn convert(self, value: i128, may_wrap: bool) -> Result<i128, Message> {
        let count: i128 = 1 << self.bits;
        let least: i128 = if self.is_signed { -count / 2 } else { 0 };
        let most: i128 = least + count - 1;
        match value {
            _ if (least..=most).contains(&value) => Ok(value),
            _ if self.wraps && may_wrap => Ok((value - least).rem_euclid(count) + least),
            _ => Err(message!(
                "is beyond its type, which holds {least} to {most} at most; write the value that is \
                 meant"
            )),
        }
    }
}
