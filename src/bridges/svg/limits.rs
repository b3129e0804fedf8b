//! Rejects a small file whose references would expand to a huge one, before usvg expands them.

use foldhash::HashMap;
use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, Rule, StyleSheet};

use super::Notes;
use crate::error::{Error, ErrorKind, Result};
use crate::platform::sync;

pub(super) const MAX_FILE_BYTES: u64 = 32 << 20;
/// The memory limit for a file with all its references expanded, including dashes, patterns and images.
pub(super) const MAX_EXPANDED_BYTES: u64 = 512 << 20;
/// The maximum nesting depth of elements and references.
const MAX_DEPTH: usize = 128;
/// The estimated memory for an element, for a letter of text, and for each byte of an attribute.
const ELEMENT_BYTES: u64 = 512;
const LETTER_BYTES: u64 = 1024;
const VALUE_BYTES: u64 = 4;

impl Notes {
    pub(super) fn charge(&self, bytes: u64) -> Result<()> {
        let mut spent = sync::lock(&self.spent);
        *spent = spent.saturating_add(bytes);
        let cause = || {
            format!("the SVG would take more than the limit of {} MiB", MAX_EXPANDED_BYTES >> 20)
        };
        if *spent > MAX_EXPANDED_BYTES {
            Err(Error::new(ErrorKind::TooLarge, cause()))
        } else {
            Ok(())
        }
    }
}

/// Charges the memory budget for the XML nodes, and for the largest possible expansion of the entities.
pub(super) fn charge_markup(text: &str, notes: &Notes) -> Result<()> {
    let longest = text.split("<!ENTITY").skip(1).filter_map(|rest| {
        let (before, value) = rest.split_once(['"', '\''])?;
        let len = value.find(rest[before.len()..].chars().next()?);
        // An entity whose value contains `<!ENTITY` is cut short by the split, so assume the whole text.
        let value = len.map_or(text, |len| &value[..len]);
        Some((value.len() + 128 * value.matches('<').count(), value.contains('&')))
    });
    let (len, is_nested) = longest.fold((0, false), |a, b| (a.0.max(b.0), a.1 || b.1));
    // The parser lets one entity lead to 255 others.
    let each = len as u64 * if is_nested { 256 } else { 1 };
    notes.charge((text.matches('&').count() as u64).saturating_mul(each))?;
    notes.charge(128 * text.matches('<').count() as u64)
}

pub(super) fn charge_expansion(xml: &Document, notes: &Notes) -> Result<()> {
    let mut walk =
        Walk { by_id: HashMap::default(), sheet: StyleSheet::new(), open: Vec::new(), notes };
    for node in xml.descendants() {
        node.attribute("id")
            .into_iter()
            .for_each(|id| walk.by_id.entry(id).or_default().push(node));
        if node.has_tag_name("style") {
            node.children().filter_map(|it| it.text()).for_each(|text| walk.sheet.parse_more(text));
        }
    }
    walk.visit(xml.root_element(), &[], 1)
}

/// A property, and the element that it refers to.
type Link<'a> = (&'a str, Node<'a, 'a>);

struct Walk<'a> {
    by_id: HashMap<&'a str, Vec<Node<'a, 'a>>>,
    sheet: StyleSheet<'a>,
    /// The stack of elements that are being visited, to detect cycles and limit the depth.
    open: Vec<Node<'a, 'a>>,
    notes: &'a Notes,
}

impl<'a> Walk<'a> {
    /// Charges the memory budget for `copies` of `node`, and for everything that it contains or refers to.
    fn visit(&mut self, node: Node<'a, 'a>, inherited: &[Link<'a>], copies: u64) -> Result<()> {
        if self.open.len() > MAX_DEPTH {
            let cause = format!("the nesting is past the limit of {MAX_DEPTH} levels");
            return Err(Error::new(ErrorKind::TooLarge, cause));
        }
        let (name, mut links) = (node.tag_name().name(), inherited.to_vec());
        let values = node.attributes().map(|it| it.value().len() as u64).sum::<u64>();
        let has_letters = matches!(name, "text" | "tspan" | "textPath" | "a")
            || self.open.iter().any(|it| it.has_tag_name("tref"));
        let letters = node
            .children()
            .filter(Node::is_text)
            .filter_map(|it| it.text())
            .map(str::len)
            .sum::<usize>() as u64;
        let own = ELEMENT_BYTES
            + VALUE_BYTES * values
            + if has_letters { LETTER_BYTES * letters } else { 0 };
        self.notes.charge(own.saturating_mul(copies))?;
        self.add_links(node, &mut links)?;

        self.open.push(node);
        let is_inherited =
            |property: &str| ["fill", "stroke", "marker"].iter().any(|it| property.starts_with(it));
        let passed_on: Vec<_> = links.iter().copied().filter(|it| is_inherited(it.0)).collect();
        let is_shape = matches!(
            name,
            "path" | "polyline" | "polygon" | "line" | "rect" | "circle" | "ellipse"
        );
        for (property, target) in links {
            if self.open.contains(&target) || is_inherited(property) && !is_shape && !has_letters {
                continue;
            }
            // Markers are copied to every point, and a point takes at least two characters of path data.
            let count =
                if matches!(property, "marker" | "marker-mid") { values / 2 + 8 } else { 1 };
            let mut around = if name == "use" { passed_on.clone() } else { Vec::new() };
            for outer in target.ancestors().skip(1).filter(|_| name != "use") {
                self.add_links(outer, &mut around)?;
            }
            around.retain(|it| is_inherited(it.0));
            self.visit(target, &around, copies.saturating_mul(count))?;
        }
        for child in node.children().filter(Node::is_element) {
            self.visit(child, &passed_on, copies)?;
        }
        self.open.pop();
        Ok(())
    }

    /// Adds the references in the attributes and the style of `node`, and in the CSS rules that match it.
    fn add_links(&self, node: Node<'a, 'a>, links: &mut Vec<Link<'a>>) -> Result<()> {
        let rules = self
            .sheet
            .rules
            .iter()
            .filter(|it| node.is_element() && it.selector.matches(&Element(node)));
        // usvg tries every rule on every element too.
        let mut work = self.sheet.rules.len() + 32 * links.len();
        for (property, value) in properties(node, rules) {
            work += 1 + value.len() / 4;
            for id in
                value.split('#').skip(1).filter(|_| property == "href" || value.contains("url("))
            {
                let id = if property == "href" {
                    id
                } else {
                    id.split(['"', '\'', ')']).next().unwrap_or(id)
                };
                let targets = self.by_id.get(id.trim()).map_or(&[][..], |it| it);
                // If an id repeats, either its first or its last element counts, so both are charged.
                let ends = targets.iter().take(1).chain(targets.iter().skip(1).next_back());
                links.extend(ends.map(|target| (property, *target)));
            }
        }
        self.notes.charge(work as u64)
    }
}

/// The name and the value of each declaration in `rules` and in the style of `node`, and of each attribute.
pub(super) fn properties<'a, 'r>(
    node: Node<'a, 'a>,
    rules: impl Iterator<Item = &'r Rule<'a>>,
) -> impl Iterator<Item = (&'a str, &'a str)>
where
    'a: 'r,
{
    let style = DeclarationTokenizer::from(node.attribute("style").unwrap_or_default());
    let declared = rules.flat_map(|it| it.declarations.iter().copied()).chain(style);
    declared
        .map(|it| (it.name, it.value))
        .chain(node.attributes().map(|it| (it.name(), it.value())))
}

struct Element<'a>(Node<'a, 'a>);

impl simplecss::Element for Element<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, _: PseudoClass<'_>) -> bool {
        true
    }
}
