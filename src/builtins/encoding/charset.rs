//! Text to and from the character sets that IANA names.

use encoding_rs::Encoding;
use yore::CodePage;
use yore::code_pages::{CP437, CP850, CP852, CP855, CP860, CP862, CP863, CP865};

use crate::diagnostic::{Error, Result};

pub(super) enum Charset {
    Utf8,
    Utf16 {
        big_endian: bool,
        marked: bool,
    },
    /// The character for each byte, or U+FFFD.
    SingleByte(Vec<char>),
    MultiByte(&'static Encoding),
}

/// The registered names of the sets that the web's encodings cover. The web knows the first of each.
const WEB_NAMES: [&str; 34] = [
    "iso-8859-2 iso_8859-2:1987 iso_8859-2 iso-ir-101 latin2 l2 csisolatin2",
    "iso-8859-3 iso_8859-3:1988 iso_8859-3 iso-ir-109 latin3 l3 csisolatin3",
    "iso-8859-4 iso_8859-4:1988 iso_8859-4 iso-ir-110 latin4 l4 csisolatin4",
    "iso-8859-5 iso_8859-5:1988 iso_8859-5 iso-ir-144 cyrillic csisolatincyrillic",
    "iso-8859-6 iso_8859-6:1987 iso_8859-6 iso-ir-127 ecma-114 asmo-708 arabic csisolatinarabic",
    "iso-8859-6-e iso_8859-6-e csiso88596e iso-8859-6-i iso_8859-6-i csiso88596i",
    "iso-8859-7 iso_8859-7:1987 iso_8859-7 iso-ir-126 elot_928 ecma-118 greek greek8",
    "iso-8859-8 iso_8859-8:1988 iso_8859-8 iso-ir-138 hebrew csisolatinhebrew",
    "iso-8859-8-e iso_8859-8-e csiso88598e iso-8859-8-i iso_8859-8-i csiso88598i",
    "iso-8859-9 iso_8859-9:1989 iso_8859-9 iso-ir-148 latin5 l5 csisolatin5",
    "iso-8859-10 iso_8859-10:1992 iso-ir-157 latin6 l6 csisolatin6",
    "iso-8859-13 csiso885913",
    "iso-8859-14 iso_8859-14:1998 iso_8859-14 iso-ir-199 latin8 l8 iso-celtic csiso885914",
    "iso-8859-15 iso_8859-15 latin-9 csiso885915",
    "iso-8859-16 iso_8859-16:2001 iso_8859-16 iso-ir-226 latin10 l10 csiso885916",
    "windows-874 cswindows874",
    "windows-1250 cswindows1250",
    "windows-1251 cswindows1251",
    "windows-1252 cswindows1252",
    "windows-1253 cswindows1253",
    "windows-1254 cswindows1254",
    "windows-1255 cswindows1255",
    "windows-1256 cswindows1256",
    "windows-1257 cswindows1257",
    "windows-1258 cswindows1258",
    "koi8-r cskoi8r",
    "koi8-u cskoi8u",
    "macintosh mac csmacintosh",
    "shift_jis ms_kanji csshiftjis",
    "euc-jp cseucpkdfmtjapanese extended_unix_code_packed_format_for_japanese",
    "iso-2022-jp csiso2022jp",
    "gbk cp936 ms936 windows-936 csgbk",
    "gb18030 csgb18030",
    "big5 csbig5",
];

/// The Latin-1 character for each byte of IBM037.
const EBCDIC: &[u8; 256] = b"\
    \x00\x01\x02\x03\x9c\x09\x86\x7f\x97\x8d\x8e\x0b\x0c\x0d\x0e\x0f\
    \x10\x11\x12\x13\x9d\x85\x08\x87\x18\x19\x92\x8f\x1c\x1d\x1e\x1f\
    \x80\x81\x82\x83\x84\x0a\x17\x1b\x88\x89\x8a\x8b\x8c\x05\x06\x07\
    \x90\x91\x16\x93\x94\x95\x96\x04\x98\x99\x9a\x9b\x14\x15\x9e\x1a\
    \x20\xa0\xe2\xe4\xe0\xe1\xe3\xe5\xe7\xf1\xa2\x2e\x3c\x28\x2b\x7c\
    \x26\xe9\xea\xeb\xe8\xed\xee\xef\xec\xdf\x21\x24\x2a\x29\x3b\xac\
    \x2d\x2f\xc2\xc4\xc0\xc1\xc3\xc5\xc7\xd1\xa6\x2c\x25\x5f\x3e\x3f\
    \xf8\xc9\xca\xcb\xc8\xcd\xce\xcf\xcc\x60\x3a\x23\x40\x27\x3d\x22\
    \xd8\x61\x62\x63\x64\x65\x66\x67\x68\x69\xab\xbb\xf0\xfd\xfe\xb1\
    \xb0\x6a\x6b\x6c\x6d\x6e\x6f\x70\x71\x72\xaa\xba\xe6\xb8\xc6\xa4\
    \xb5\x7e\x73\x74\x75\x76\x77\x78\x79\x7a\xa1\xbf\xd0\xdd\xde\xae\
    \x5e\xa3\xa5\xb7\xa9\xa7\xb6\xbc\xbd\xbe\x5b\x5d\xaf\xa8\xb4\xd7\
    \x7b\x41\x42\x43\x44\x45\x46\x47\x48\x49\xad\xf4\xf6\xf2\xf3\xf5\
    \x7d\x4a\x4b\x4c\x4d\x4e\x4f\x50\x51\x52\xb9\xfb\xfc\xf9\xfa\xff\
    \x5c\xf7\x53\x54\x55\x56\x57\x58\x59\x5a\xb2\xd4\xd6\xd2\xd3\xd5\
    \x30\x31\x32\x33\x34\x35\x36\x37\x38\x39\xb3\xdb\xdc\xd9\xda\x9f";

impl Charset {
    pub fn named(name: &str) -> Result<Self> {
        let name = name.trim().to_ascii_lowercase();
        let utf16 = |big_endian, marked| Self::Utf16 { big_endian, marked };
        let dos = |page: &dyn CodePage| {
            Self::single_byte(|byte| page.decode(&[byte]).ok()?.chars().next())
        };
        Ok(match name.as_str() {
            "utf-8" | "csutf8" => Self::Utf8,
            "utf-16" | "csutf16" => utf16(true, true),
            "utf-16be" | "csutf16be" => utf16(true, false),
            "utf-16le" | "csutf16le" => utf16(false, false),
            "us-ascii" | "us" | "ansi_x3.4-1968" | "ansi_x3.4-1986" | "iso-ir-6" | "iso646-us"
            | "iso_646.irv:1991" | "ibm367" | "cp367" | "csascii" => {
                Self::single_byte(|byte| byte.is_ascii().then_some(byte.into()))
            }
            "iso-8859-1" | "iso_8859-1" | "iso_8859-1:1987" | "iso-ir-100" | "latin1" | "l1"
            | "ibm819" | "cp819" | "csisolatin1" => Self::single_byte(|byte| Some(byte.into())),
            "ibm437" | "cp437" | "437" | "cspc8codepage437" => dos(&CP437),
            "ibm850" | "cp850" | "850" | "cspc850multilingual" => dos(&CP850),
            "ibm852" | "cp852" | "852" | "cspcp852" => dos(&CP852),
            "ibm855" | "cp855" | "855" | "csibm855" => dos(&CP855),
            "ibm860" | "cp860" | "860" | "csibm860" => dos(&CP860),
            "ibm862" | "cp862" | "862" | "cspc862latinhebrew" => dos(&CP862),
            "ibm863" | "cp863" | "863" | "csibm863" => dos(&CP863),
            "ibm865" | "cp865" | "865" | "csibm865" => dos(&CP865),
            "ibm866" | "cp866" | "866" | "csibm866" => Self::web(encoding_rs::IBM866, &name),
            "ibm00858" | "cp00858" | "ccsid00858" | "csibm00858" => Self::single_byte(|byte| {
                if byte == 0xd5 { Some('€') } else { CP850.decode(&[byte]).chars().next() }
            }),
            "euc-kr" | "cseuckr" => Self::MultiByte(encoding_rs::EUC_KR),
            "ibm037" | "cp037" | "csibm037" | "ebcdic-cp-us" | "ebcdic-cp-ca" | "ebcdic-cp-wt"
            | "ebcdic-cp-nl" => Self::ebcdic(&[]),
            "ibm01140" | "cp01140" | "ccsid01140" | "csibm01140" | "ebcdic-us-37+euro" => {
                Self::ebcdic(&[(0x9f, '€')])
            }
            "ibm1047" | "ibm-1047" | "csibm1047" => Self::ebcdic(&[
                (0x5f, '^'),
                (0xad, '['),
                (0xb0, '¬'),
                (0xba, 'Ý'),
                (0xbb, '¨'),
                (0xbd, ']'),
            ]),
            // Terraform has this one, so `try` must not take the failure for its answer.
            "hz-gb-2312" => return Err(Error::new("HZ-GB-2312 is not supported").uncatchable()),
            _ => {
                let names =
                    WEB_NAMES.iter().find(|names| names.split(' ').any(|known| known == name));
                let label = names.and_then(|names| names.split(' ').next()).unwrap_or_default();
                let encoding = Encoding::for_label(label.as_bytes());
                let unknown =
                    || Error::new("expected the IANA name of an encoding, such as \"UTF-16LE\"");
                Self::web(encoding.ok_or_else(unknown)?, label)
            }
        })
    }

    fn single_byte(decode: impl Fn(u8) -> Option<char>) -> Self {
        Self::SingleByte(
            (0..=u8::MAX).map(|byte| decode(byte).unwrap_or(char::REPLACEMENT_CHARACTER)).collect(),
        )
    }

    fn ebcdic(changes: &[(u8, char)]) -> Self {
        Self::single_byte(|byte| {
            let changed = changes.iter().find(|(changed, _)| *changed == byte);
            Some(changed.map_or(EBCDIC[usize::from(byte)].into(), |&(_, c)| c))
        })
    }

    /// The web fills unassigned bytes with control characters, and reads Latin-5 as Windows does.
    fn web(encoding: &'static Encoding, label: &str) -> Self {
        if !encoding.is_single_byte() {
            return Self::MultiByte(encoding);
        }
        Self::single_byte(|byte| match byte {
            0x80..0xa0 if label == "iso-8859-9" => Some(byte.into()),
            _ => {
                let decoded = encoding.decode_without_bom_handling(&[byte]).0.chars().next();
                decoded.filter(|c| c.is_ascii() || !c.is_control())
            }
        })
    }

    /// `None` if the set lacks one of the characters.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        match *self {
            Self::Utf8 => Some(text.into()),
            Self::Utf16 { big_endian, marked } => {
                let units = marked.then_some(0xfeff).into_iter().chain(text.encode_utf16());
                Some(
                    units
                        .flat_map(if big_endian { u16::to_be_bytes } else { u16::to_le_bytes })
                        .collect(),
                )
            }
            Self::SingleByte(ref table) => {
                let byte = |c: char| match c {
                    char::REPLACEMENT_CHARACTER => None,
                    _ if table.get(c as usize) == Some(&c) => Some(c as u8),
                    _ => table.iter().position(|&known| known == c).map(|byte| byte as u8),
                };
                text.chars().map(byte).collect()
            }
            Self::MultiByte(encoding) => {
                let (bytes, _, lacking) = encoding.encode(text);
                // The web's encoders swap a few characters for lookalikes.
                let faithful = !lacking && encoding.decode_without_bom_handling(&bytes).0 == text;
                faithful.then(|| bytes.into_owned())
            }
        }
    }

    /// `None` if the bytes are not valid in the set, or stand for U+FFFD.
    pub fn decode(&self, bytes: &[u8]) -> Option<String> {
        let through = |encoding: &'static Encoding, bytes| {
            encoding.decode_without_bom_handling(bytes).0.into_owned()
        };
        let text = match (self, bytes) {
            (Self::Utf16 { marked: true, .. }, [0xfe, 0xff, rest @ ..]) => {
                through(encoding_rs::UTF_16BE, rest)
            }
            (Self::Utf16 { marked: true, .. }, [0xff, 0xfe, rest @ ..]) => {
                through(encoding_rs::UTF_16LE, rest)
            }
            (Self::Utf16 { big_endian: true, .. }, _) => through(encoding_rs::UTF_16BE, bytes),
            (Self::Utf16 { .. }, _) => through(encoding_rs::UTF_16LE, bytes),
            (Self::Utf8, _) => through(encoding_rs::UTF_8, bytes),
            (Self::MultiByte(encoding), _) => through(encoding, bytes),
            (Self::SingleByte(table), _) => {
                bytes.iter().map(|&byte| table[usize::from(byte)]).collect()
            }
        };
        (!text.contains(char::REPLACEMENT_CHARACTER)).then_some(text)
    }
}
