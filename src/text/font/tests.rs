use super::synthetic::{EM, face, file, pictured, words};
use super::*;
use crate::{Color, Image};

#[test]
fn the_same_chain_has_the_same_id() {
    let (a, b) = (Font::default(), Font::from_bytes(&file(&[&[[0, 0, 9, 9]]], &[])).unwrap());
    let chain = a.fallback(b.clone());
    assert_eq!(chain.id(), Font::default().fallback(b.clone()).id());
    assert_eq!(chain.id(), chain.fallback(b.clone()).weight(700.0).id());
    assert_eq!(a.id(), a.face(0).unwrap().id());
    assert!(![a.id(), b.id(), b.fallback(a).id()].contains(&chain.id()));
}

#[test]
fn measures_are_those_of_the_file() {
    let kern = words(&[0, 1, 0, 20, 1, 1, 0, 0, 0, 1, 2, -70]);
    let face = face(&file(&[&[[EM / 8, -EM / 4, EM / 2, EM]], &[]], &[(*b"kern", &kern)]));
    assert_eq!((face.metrics().ascent, face.metrics().descent), (0.75, 0.25));
    assert_eq!(['A', 'B', 'C'].map(|letter| face.glyph(letter)), [Some(1), Some(2), None]);
    assert_eq!((face.advance(1), face.advance(900)), (1024.0, 0.0));
    assert_eq!((face.kerning(1, 2), face.kerning(2, 1)), (-70.0, 0.0));
    assert_eq!((face.ink(1), face.ink(2)), (Some([0.125, -1.0, 0.5, 0.25].into()), None));
}

#[test]
fn a_picture_that_cannot_be_read_is_left_to_a_fallback() {
    let face = face(&pictured(&Image::filled(16, 32, Color::RED).unwrap()));
    assert_eq!(['A', 'B', 'C'].map(|letter| face.glyph(letter)), [Some(1), None, Some(3)]);
    assert_eq!(face.ink(1), Some([0.125, -0.75, 0.625, 0.25].into()));
}

#[test]
#[ignore = "needs fonts-inter-variable; run scripts/test"]
fn a_weight_has_one_id_however_it_is_reached() {
    let font = Font::open("/usr/share/fonts/truetype/inter-vf/Inter.var.ttf").unwrap();
    let bold = font.weight(700.0);
    assert!(std::ptr::eq(bold.faces()[0].tables(), font.weight(700.2).faces()[0].tables()));
    (100..200).for_each(|weight| drop(font.weight(weight as f32)));
    assert_eq!(bold.id(), font.weight(700.0).id());
    assert_eq!(bold.id(), font.weight(100.0).weight(700.0).weight(f32::NAN).id());
    assert_eq!(font.id(), bold.weight(400.0).id());
    assert_eq!(font.weight(f32::INFINITY).faces()[0].instance().axes().next().unwrap().1, 900.0);
    assert_ne!(font.id(), bold.id());
}
