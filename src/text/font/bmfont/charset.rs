//! Legacy character sets, for fonts whose character ids are not Unicode.

use crate::assets::exported::records::Record;

/// The characters of bytes 128 to 255, with `_` for an unassigned byte. Lower bytes are ASCII.
type Charset = &'static str;

/// Windows' name and number for each single-byte character set.
#[rustfmt::skip]
static CHARSETS: [(&str, &str, Charset); 11] = [
    ("ANSI", "0", "€_‚ƒ„…†‡ˆ‰Š‹Œ_Ž__‘’“”•–—˜™š›œ_žŸ\u{a0}¡¢£¤¥¦§¨©ª«¬\u{ad}®¯°±²³´µ¶·¸¹º»¼½¾¿\
        ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖ×ØÙÚÛÜÝÞßàáâãäåæçèéêëìíîïðñòóôõö÷øùúûüýþÿ"),
    ("MAC", "77", "ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûü†°¢£§•¶ß®©™´¨≠ÆØ∞±≤≥¥µ∂∑∏π∫ªºΩæø\
        ¿¡¬√ƒ≈∆«»…\u{a0}ÀÃÕŒœ–—“”‘’÷◊ÿŸ⁄€‹›ﬁﬂ‡·‚„‰ÂÊÁËÈÍÎÏÌÓÔ\u{f8ff}ÒÚÛÙıˆ˜¯˘˙˚¸˝˛ˇ"),
    ("GREEK", "161", "€_‚ƒ„…†‡_‰_‹_____‘’“”•–—_™_›____\u{a0}΅Ά£¤¥¦§¨©_«¬\u{ad}®―°±²³΄µ¶·ΈΉΊ»Ό½ΎΏ\
        ΐΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡ_ΣΤΥΦΧΨΩΪΫάέήίΰαβγδεζηθικλμνξοπρςστυφχψωϊϋόύώ_"),
    ("TURKISH", "162", "€_‚ƒ„…†‡ˆ‰Š‹Œ____‘’“”•–—˜™š›œ__Ÿ\u{a0}¡¢£¤¥¦§¨©ª«¬\u{ad}®¯°±²³´µ¶·¸¹º»¼½¾¿\
        ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏĞÑÒÓÔÕÖ×ØÙÚÛÜİŞßàáâãäåæçèéêëìíîïğñòóôõö÷øùúûüışÿ"),
    ("VIETNAMESE", "163", "€_‚ƒ„…†‡ˆ‰_‹Œ____‘’“”•–—˜™_›œ__Ÿ\u{a0}¡¢£¤¥¦§¨©ª«¬\u{ad}®¯°±²³´µ¶·¸¹º»¼½¾¿\
        ÀÁÂĂÄÅÆÇÈÉÊË̀ÍÎÏĐÑ̉ÓÔƠÖ×ØÙÚÛÜỮßàáâăäåæçèéêë́íîïđṇ̃óôơö÷øùúûüư₫ÿ"),
    ("HEBREW", "177", "€_‚ƒ„…†‡ˆ‰_‹_____‘’“”•–—˜™_›____\u{a0}¡¢£₪¥¦§¨©×«¬\u{ad}®¯°±²³´µ¶·¸¹÷»¼½¾¿\
        ְֱֲֳִֵֶַָֹֺֻּֽ־ֿ׀ׁׂ׃װױײ׳״_______אבגדהוזחטיךכלםמןנסעףפץצקרשת__\u{200e}\u{200f}_"),
    ("ARABIC", "178", "€پ‚ƒ„…†‡ˆ‰ٹ‹Œچژڈگ‘’“”•–—ک™ڑ›œ\u{200c}\u{200d}ں\u{a0}،¢£¤¥¦§¨©ھ«¬\u{ad}®¯°±²³´µ¶·¸¹؛»¼½¾؟\
        ہءآأؤإئابةتثجحخدذرزسشصض×طظعغـفقكàلâمنهوçèéêëىيîïًٌٍَôُِ÷ّùْûü\u{200e}\u{200f}ے"),
    ("BALTIC", "186", "€_‚_„…†‡_‰_‹_¨ˇ¸_‘’“”•–—_™_›_¯˛_\u{a0}_¢£¤_¦§Ø©Ŗ«¬\u{ad}®Æ°±²³´µ¶·ø¹ŗ»¼½¾æ\
        ĄĮĀĆÄÅĘĒČÉŹĖĢĶĪĻŠŃŅÓŌÕÖ×ŲŁŚŪÜŻŽßąįāćäåęēčéźėģķīļšńņóōõö÷ųłśūüżž˙"),
    ("RUSSIAN", "204", "ЂЃ‚ѓ„…†‡€‰Љ‹ЊЌЋЏђ‘’“”•–—_™љ›њќћџ\u{a0}ЎўЈ¤Ґ¦§Ё©Є«¬\u{ad}®Ї°±Ііґµ¶·ё№є»јЅѕї\
        АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯабвгдежзийклмнопрстуфхцчшщъыьэюя"),
    ("THAI", "222", "€____…___________‘’“”•–—________\u{a0}กขฃคฅฆงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟ\
        ภมยรฤลฦวศษสหฬอฮฯะัาำิีึืฺุู____฿เแโใไๅๆ็่้๊๋์ํ๎๏๐๑๒๓๔๕๖๗๘๙๚๛____"),
    ("EASTEUROPE", "238", "€_‚_„…†‡_‰Š‹ŚŤŽŹ_‘’“”•–—_™š›śťžź\u{a0}ˇ˘Ł¤Ą¦§¨©Ş«¬\u{ad}®Ż°±˛ł´µ¶·¸ąş»Ľ˝ľż\
        ŔÁÂĂÄĹĆÇČÉĘËĚÍÎĎĐŃŇÓÔŐÖ×ŘŮÚŰÜÝŢßŕáâăäĺćçčéęëěíîďđńňóôőö÷řůúűüýţ˙"),
];

/// The font's character set, or None if its ids are Unicode. Some tools write `unicode=0` for Unicode ids;
/// those files have ids above 255, or name no character set.
pub(super) fn of<'a>(
    info: &Record,
    mut chars: impl Iterator<Item = &'a Record<'a>>,
) -> Option<Charset> {
    let name = info.find("charset").filter(|_| info.find("unicode") == Some("0"))?;
    let (.., encoding) =
        CHARSETS.iter().find(|it| it.0.eq_ignore_ascii_case(name) || it.1 == name)?;
    chars.all(|record| record.number("id").is_ok_and(|id| id < 256)).then_some(*encoding)
}

pub(super) fn character(id: i32, charset: Option<Charset>) -> Option<char> {
    match charset.filter(|_| (128..256).contains(&id)) {
        Some(charset) => charset.chars().nth(id as usize - 128).filter(|it| *it != '_'),
        None => char::from_u32(id as u32),
    }
}

#[cfg(all(test, feature = "levels"))]
mod tests {
    use super::*;

    #[test]
    fn each_set_is_that_of_the_encoding_standard() {
        let pages = [1252, 0, 1253, 1254, 1258, 1255, 1256, 1257, 1251, 874, 1250];
        for ((name, _, charset), page) in CHARSETS.into_iter().zip(pages) {
            let label = if page == 0 { "macintosh".into() } else { format!("windows-{page}") };
            let standard = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
            for byte in 128..=255 {
                let text = standard.decode_without_bom_handling(&[byte]).0.into_owned();
                let expected = text.chars().find(|it| !it.is_control() && *it != '\u{fffd}');
                assert_eq!(character(byte.into(), Some(charset)), expected, "{name} {byte}");
            }
        }
    }
}
