//! Numbers a model's citations in order of first use, and removes those that point at no passage, from
//! text that arrives in pieces.

/// No list of citations is longer than this.
const MAX_MARK_BYTES: usize = 24;

/// A model may cite a little past the last passage. A list that goes further is not citing.
const NEAR_MISS: usize = 9;

#[derive(Default)]
pub struct CitationFilter {
    source_count: usize,
    /// From an opening bracket that may start a citation.
    held: String,
    in_code: bool,
    /// Whether brackets here would be a subscript, as in `items[7]`.
    after_name: bool,
    /// For each of the reply's sources, the number that the model knows it by.
    pub cited: Vec<usize>,
}

impl CitationFilter {
    pub fn new(source_count: usize) -> Self {
        Self { source_count, ..Self::default() }
    }

    pub fn push(&mut self, piece: &str) -> String {
        let mut passed = String::new();
        for c in piece.chars() {
            if !self.held.is_empty() {
                if matches!(c, '0'..='9' | ',' | '，' | '、' | ' ')
                    && self.held.len() < MAX_MARK_BYTES
                {
                    self.held.push(c);
                    continue;
                }
                let mark = self.finish();
                let cited = numbers_in(&mark).filter(|numbers| !self.is_data(numbers));
                if let Some(numbers) = cited.filter(|_| matches!(c, ']' | '】')) {
                    for number in numbers.into_iter().filter(|n| *n <= self.source_count) {
                        let known = self.cited.iter().position(|cited| *cited == number);
                        self.cited.extend(known.is_none().then_some(number));
                        passed += &format!("[{}]", known.map_or(self.cited.len(), |at| at + 1));
                    }
                    continue;
                }
                passed += &mark;
            }
            self.in_code ^= c == '`';
            let opens = matches!(c, '[' | '【') && !self.in_code && !self.after_name;
            self.after_name = c.is_ascii_lowercase() || c == '_';
            if opens { &mut self.held } else { &mut passed }.push(c);
        }
        passed
    }

    pub fn finish(&mut self) -> String {
        std::mem::take(&mut self.held)
    }

    /// A longer list that mostly points at nothing, such as `[1, 4, 9]` or `[5, 35]`, is part of the answer.
    fn is_data(&self, numbers: &[usize]) -> bool {
        let stray_count = numbers.iter().filter(|number| **number > self.source_count).count();
        let is_far = numbers.iter().any(|number| *number > self.source_count + NEAR_MISS);
        numbers.len() > 1 && (is_far || stray_count == numbers.len() && self.source_count > 0)
            || numbers.len() > 2 && 2 * stray_count > numbers.len()
    }
}

/// `None` for a year, a zero or anything else that nobody would take for a citation.
fn numbers_in(mark: &str) -> Option<Vec<usize>> {
    let numbers = mark.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let numbers: Option<Vec<usize>> =
        numbers.map(|digits| digits.parse().ok().filter(|n| (1..100).contains(n))).collect();
    numbers.filter(|numbers| !numbers.is_empty())
}

pub fn without_citations(text: &str) -> String {
    let mut filter = CitationFilter::new(0);
    filter.push(text) + &filter.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_citations_of_real_passages_survive_any_split() {
        let text = "换电池[2][7]，见【1, 9】。`a [5]` items[8] [2024] [链接](x) [] [1, 4, 9] [5, 35] [[3] [1";
        let expected =
            "换电池[1]，见[2]。`a [5]` items[8] [2024] [链接](x) [] [1, 4, 9] [5, 35] [ [1";
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let mut filter = CitationFilter::new(2);
            let passed: String =
                text.split_inclusive(|_| random.bool()).map(|piece| filter.push(piece)).collect();
            assert_eq!(passed + &filter.finish(), expected);
            assert_eq!(filter.cited, [2, 1]);
        }
    }
}
