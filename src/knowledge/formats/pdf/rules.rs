//! The straight lines that are drawn on a page.

use unpdf::parser::backend::{ContentOp, PdfValue};

/// In points. Lines this close are one, and a filled box this thin is a line.
pub const TOLERANCE: f32 = 2.5;
/// A page with more lines is a drawing.
const MAX_RULES: usize = 4000;

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub is_horizontal: bool,
    /// Its height if it is horizontal, and else its distance from the left.
    pub at: f32,
    pub from: f32,
    pub to: f32,
}

impl Rule {
    pub fn covers(&self, along: f32) -> bool {
        (self.from - TOLERANCE..=self.to + TOLERANCE).contains(&along)
    }

    fn between(a: Point, b: Point) -> Option<Self> {
        let is_horizontal = (a.0 - b.0).abs() > (a.1 - b.1).abs();
        let (a, b) = if is_horizontal { (a, b) } else { ((a.1, a.0), (b.1, b.0)) };
        let rule =
            Self { is_horizontal, at: a.1.midpoint(b.1), from: a.0.min(b.0), to: a.0.max(b.0) };
        ((a.1 - b.1).abs() <= TOLERANCE && rule.to - rule.from > TOLERANCE).then_some(rule)
    }
}

type Point = (f32, f32);
type Matrix = [f32; 6];

/// Pieces that continue each other are joined.
pub fn rules_in(operations: &[ContentOp]) -> Vec<Rule> {
    let (mut matrix, mut saved): (Matrix, Vec<Matrix>) =
        ([1.0, 0.0, 0.0, 1.0, 0.0, 0.0], Vec::new());
    let (mut paths, mut rules): (Vec<Vec<Point>>, Vec<Rule>) = Default::default();
    for operation in operations {
        let numbers: Vec<f32> = operation.operands.iter().filter_map(number).collect();
        let [a, b, c, d, e, f] = matrix;
        let place = |x: f32, y: f32| (a * x + c * y + e, b * x + d * y + f);
        match (operation.operator.as_str(), &numbers[..]) {
            ("q", _) => saved.push(matrix),
            ("Q", _) => matrix = saved.pop().unwrap_or(matrix),
            ("cm", &[p, q, r, s, x, y]) => {
                let (x, y) = place(x, y);
                matrix = [p * a + q * c, p * b + q * d, r * a + s * c, r * b + s * d, x, y];
            }
            ("m" | "c" | "v" | "y", &[.., x, y]) => paths.push(vec![place(x, y)]),
            ("l", &[x, y]) => paths.last_mut().into_iter().for_each(|path| path.push(place(x, y))),
            ("h", _) => paths.last_mut().into_iter().for_each(|path| path.push(path[0])),
            ("re", &[x, y, width, height]) => {
                let corners =
                    [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height), (0.0, 0.0)];
                paths.push(corners.map(|(right, up)| place(x + right, y + up)).into());
            }
            ("S" | "s" | "B" | "B*" | "b" | "b*", _) => {
                let sides = paths.iter().flat_map(|path| path.windows(2));
                rules.extend(sides.filter_map(|ends| Rule::between(ends[0], ends[1])));
                paths.clear();
            }
            ("f" | "F" | "f*", _) => rules.extend(paths.drain(..).filter_map(|path| {
                let corner = |pick: fn(f32, f32) -> f32| {
                    path.iter().copied().reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1)))
                };
                Rule::between(corner(f32::min)?, corner(f32::max)?)
            })),
            ("n", _) => paths.clear(),
            _ => {}
        }
    }
    if rules.len() > MAX_RULES { Vec::new() } else { joined(rules) }
}

fn number(value: &PdfValue) -> Option<f32> {
    match value {
        PdfValue::Integer(whole) => Some(*whole as f32),
        PdfValue::Real(real) => Some(*real),
        _ => None,
    }
}

fn joined(mut rules: Vec<Rule>) -> Vec<Rule> {
    rules.sort_by(|a, b| a.is_horizontal.cmp(&b.is_horizontal).then(a.at.total_cmp(&b.at)));
    let mut all = Vec::new();
    for line in
        rules.chunk_by_mut(|a, b| a.is_horizontal == b.is_horizontal && b.at - a.at <= TOLERANCE)
    {
        line.sort_by(|a, b| a.from.total_cmp(&b.from));
        let mut open = line[0];
        for rule in &line[1..] {
            if open.covers(rule.from) {
                open.to = open.to.max(rule.to);
            } else {
                all.push(std::mem::replace(&mut open, *rule));
            }
        }
        all.push(open);
    }
    all
}
