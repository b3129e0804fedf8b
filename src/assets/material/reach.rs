//! Finds the names that a function in a material's source uses, directly or indirectly.

use foldhash::{HashMap, HashSet};

use super::tokens::Token;

/// The names that `function` mentions, itself or through other functions and macros.
pub(super) fn names_from<'a>(function: &'a str, tokens: &[Token<'a>]) -> HashSet<&'a str> {
    let mut mentions = HashMap::<&str, Vec<&str>>::default();
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let (mut depth, mut in_function, mut in_macro) = (0, "", "");
    for (index, token) in tokens.iter().enumerate() {
        let last = text(index.wrapping_sub(1));
        match token.text {
            "#" if last != "#" && text(index + 1) != "#" => {
                in_macro = if text(index + 1) == "define" { text(index + 2) } else { "" };
            }
            _ if last == "." => {}
            name if token.is_directive => mentions.entry(in_macro).or_default().push(name),
            "(" | "{" => {
                in_function = if depth == 0 && token.text == "(" { last } else { in_function };
                depth += 1;
            }
            ")" | "}" => depth -= 1,
            name if depth > 0 => mentions.entry(in_function).or_default().push(name),
            _ => {}
        }
    }

    let (mut reached, mut pending) = (HashSet::default(), vec![function]);
    while let Some(name) = pending.pop() {
        reached.insert(name);
        pending.extend(mentions.remove(name).into_iter().flatten());
    }
    reached
}

#[cfg(test)]
mod tests {
    use crate::assets::Material;

    #[test]
    fn only_a_sampler_that_the_vertex_function_reaches_counts() {
        for (moved, samples) in [
            ("v.position", false),
            ("still(v.position)", false),
            ("texture(map, v.uv).xy", true),
            ("vec2(textureSize(map, 0))", true),
            ("twice(v.uv)", true),
            ("READ(v.uv).xy", true),
        ] {
            let source = format!(
                "uniform sampler2D map;
                 #define READ(at) texture(map, at)
                 struct Pair {{ vec2 map; }};
                 vec2 still(vec2 at) {{ return Pair(at).map; }}
                 vec2 twice(vec2 at) {{ return READ(at).xy * 2.0; }}
                 vec2 vertex(Vertex v) {{ return {moved}; }}
                 vec4 fragment(Fragment f) {{ return READ(f.uv); }}"
            );
            let material = Material::new(&source).unwrap();
            assert_eq!(material.shader.code.samples_in_vertex, samples, "{moved}");
        }
    }
}
