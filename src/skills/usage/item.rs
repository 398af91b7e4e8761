//! One entry in a record's cell, such as `故障:6次/周（夜间）`.

use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// The whole entry, if it has no key.
    pub name: String,
    pub value: String,
    /// What followed the value in brackets.
    pub note: String,
    /// `None` if the value is not one number.
    pub quantity: Option<Quantity>,
}

/// A value that holds exactly one number.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub prefix: String,
    pub number: f64,
    pub unit: String,
}

pub fn items(cell: &str) -> Vec<Item> {
    let entries = regex!(r"(?:[（(][^）)\n]*[）)]|[^;；\n])+").find_iter(cell);
    entries
        .map(|entry| entry.as_str().trim())
        .filter(|entry| !entry.is_empty())
        .map(Item::parse)
        .collect()
}

impl Item {
    pub fn new(name: &str, value: &str, note: &str) -> Self {
        Self {
            name: name.to_owned(),
            value: value.to_owned(),
            note: note.to_owned(),
            quantity: Quantity::parse(value),
        }
    }

    pub fn of_figure(name: &str, number: f64, unit: &str, note: String) -> Self {
        let quantity =
            Quantity { prefix: String::new(), number: round(number), unit: unit.to_owned() };
        Self {
            name: name.to_owned(),
            value: format!("{}{unit}", quantity.number),
            note,
            quantity: Some(quantity),
        }
    }

    fn parse(entry: &str) -> Self {
        let (main, note) = match regex!(r"^(.+?)\s*[（(]([^（()）]*)[）)]$")
            .captures(entry)
            .map(|parts| parts.extract())
        {
            Some((_, [main, note])) => (main, note),
            None => (entry, ""),
        };
        let (name, value) = main.split_once([':', '：']).unwrap_or((main, ""));
        Self::new(name.trim(), value.trim(), note)
    }

    /// Its value among another month's entries, and its change since.
    pub fn compared_with(&self, earlier: &[Self]) -> (Option<String>, Option<String>) {
        let same = earlier.iter().find(|other| other.name == self.name);
        let pair = self.quantity.as_ref().zip(same.and_then(|same| same.quantity.as_ref()));
        (same.map(|item| item.value.clone()), pair.and_then(|(now, then)| now.change_from(then)))
    }

    /// The entry in one piece, for a sentence.
    pub fn describe(&self) -> String {
        self.noted(format!("{} {}", self.name, self.value).trim_end())
    }

    pub fn noted_value(&self) -> String {
        self.noted(&self.value)
    }

    fn noted(&self, text: &str) -> String {
        match self.note.as_str() {
            "" => text.to_owned(),
            note => t!("report.with_note", text = text, note = note),
        }
    }
}

impl Quantity {
    fn parse(value: &str) -> Option<Self> {
        // Only full-width ASCII is narrowed: NFKC would also put a digit into ㎡.
        let narrow =
            |c: char| if ('！'..='～').contains(&c) { c.nfkc().next().unwrap_or(c) } else { c };
        let value: String = value.chars().map(narrow).collect();
        let pattern = regex!(concat!(
            r"^([^0-9]*?)\s*(-?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?)\s*",
            // Units such as m3 and L/100km have digits of their own.
            r"((?:[^0-9]|[A-Za-z\p{Han}]/10+[^0-9]|(?i:m|co)[23])*)$",
        ));
        let (_, [prefix, number, unit]) = pattern.captures(&value)?.extract();
        Some(Self {
            prefix: prefix.to_owned(),
            number: number
                .replace(',', "")
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())?,
            unit: unit.to_owned(),
        })
    }

    pub fn compares_with(&self, other: &Self) -> bool {
        (&self.prefix, &self.unit) == (&other.prefix, &other.unit)
    }

    /// In words. `None` if the two do not compare.
    pub fn change_from(&self, then: &Self) -> Option<String> {
        let size = rounded((self.number - then.number).abs());
        let amount = if self.unit == "%" {
            t!("report.points", size = size)
        } else {
            format!("{size}{}", self.unit)
        };
        self.compares_with(then).then(|| match size.as_str() {
            "0" => t!("report.unchanged"),
            _ if self.number > then.number => t!("report.rose", amount = amount),
            _ => t!("report.fell", amount = amount),
        })
    }
}

/// A number without the noise of binary arithmetic.
pub fn rounded(number: f64) -> String {
    round(number).to_string()
}

fn round(number: f64) -> f64 {
    let scale = if number.abs() < 1.0 { 1e4 } else { 1e2 };
    (number * scale).round() / scale + 0.0
}
