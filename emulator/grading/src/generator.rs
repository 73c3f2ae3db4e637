//! Making an input from a template, such as `{n = 1..5} {0..99 x n}`.
//!
//! The choices come from a hash of the seed and a counter. That hash is fixed by its specification, so a spec gives the
//! same cases on every platform and in every release, and work that is marked again gets the same mark.

use std::collections::{BTreeMap, HashMap};

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The forms that each name may take.
pub(crate) type Rules = BTreeMap<String, Vec<String>>;

/// A rule within so many others takes its first form, which ends the recursion.
const FREE_DEPTH: usize = 4;
const MOST_DEPTH: usize = 32;
/// The most placeholders that one case may fill, and the most bytes of one input.
const MOST_DRAWS: usize = 100_000;
const MOST_BYTES: usize = 1 << 20;

pub(crate) struct Generator<'a> {
    rules: &'a Rules,
    seed: u64,
    counter: u64,
    /// What `{name = ...}` has given in this case.
    remembered: HashMap<String, String>,
    draws: usize,
}

impl<'a> Generator<'a> {
    pub fn new(name: &str, seed: u64, rules: &'a Rules) -> Generator<'a> {
        let seed = xxh3_64_with_seed(name.as_bytes(), seed);
        Generator { rules, seed, counter: 0, remembered: HashMap::new(), draws: 0 }
    }

    pub fn begin_case(&mut self) {
        self.remembered.clear();
        self.draws = 0;
    }

    pub fn fill(&mut self, template: &str) -> Result<String, String> {
        self.text(template, 0)
    }

    fn below(&mut self, bound: u128) -> u128 {
        self.counter += 1;
        (u128::from(xxh3_64_with_seed(&self.counter.to_le_bytes(), self.seed)) * bound) >> u64::BITS
    }

    /// `depth` counts the rules that the template lies within.
    fn text(&mut self, template: &str, depth: usize) -> Result<String, String> {
        let (mut text, mut rest) = (String::new(), template);
        while let Some(at) = rest.find(['{', '}']) {
            text += &rest[..at];
            rest = &rest[at..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                text += &rest[..1];
                rest = &rest[2..];
                continue;
            }
            let placeholder = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
            let (inside, after) = placeholder.filter(|(inside, _)| !inside.contains('{')).ok_or_else(|| {
                format!("The braces of `{template}` do not pair up. They do not nest, and `{{{{` or `}}}}` is a brace.")
            })?;
            text = bounded(text + &self.placeholder(inside.trim(), depth)?)?;
            rest = after;
        }
        Ok(text + rest)
    }

    /// placeholder = [name "="] value [" x " count]
    fn placeholder(&mut self, inside: &str, depth: usize) -> Result<String, String> {
        let named = inside.split_once('=').filter(|(name, _)| is_name(name.trim()));
        let rest = named.map_or(inside, |(_, rest)| rest.trim());
        let repeated = rest.rsplit_once(" x ").filter(|(_, count)| count.trim().chars().all(is_name_character));
        let (value, count) = match repeated {
            Some((value, count)) => (value.trim(), self.count(count.trim())?),
            None => (rest, 1),
        };
        let mut text = String::new();
        for index in 0..count {
            text = bounded(text + if index == 0 { "" } else { " " } + &self.value(value, depth)?)?;
        }
        self.remembered.extend(named.map(|(name, _)| (name.trim().to_owned(), text.clone())));
        Ok(text)
    }

    fn count(&self, count: &str) -> Result<usize, String> {
        let number = self.remembered.get(count).map_or(count, String::as_str);
        number
            .parse()
            .map_err(|_| format!("After `x` comes a count, or a name that was given one, and not `{number}`."))
    }

    /// value = word {"|" word} | number ".." number | name
    fn value(&mut self, value: &str, depth: usize) -> Result<String, String> {
        self.draws += 1;
        if self.draws > MOST_DRAWS {
            return Err(format!("Its templates make more than {MOST_DRAWS} values."));
        }
        if value.contains('|') {
            let choices: Vec<_> = value.split('|').map(str::trim).collect();
            Ok(choices[self.below(choices.len() as u128) as usize].to_owned())
        } else if let Some((low, high)) = value.split_once("..") {
            let number = self.number(low.trim(), high.trim());
            number.ok_or_else(|| format!("`{{{value}}}` is not a range, such as `{{1..9}}` or `{{-0.5..2.5}}`."))
        } else if let Some(text) = self.remembered.get(value) {
            Ok(text.clone())
        } else {
            self.rule(value, depth)
        }
    }

    /// A number that has as many decimals as either bound.
    fn number(&mut self, low: &str, high: &str) -> Option<String> {
        let decimals_of = |bound: &str| bound.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let decimals = decimals_of(low).max(decimals_of(high));
        let scaled = |bound: &str| {
            bound.parse::<f64>().ok()?;
            (bound.replace('.', "") + &"0".repeat(decimals - decimals_of(bound))).parse::<i64>().ok().map(i128::from)
        };
        let (low, high) = (scaled(low)?, scaled(high)?);
        let number = low + self.below(u128::try_from(high - low).ok()? + 1) as i128;
        let mut digits = format!("{:01$}", number.abs(), decimals.min(u16::MAX.into()) + 1);
        if decimals > 0 {
            digits.insert(digits.len().checked_sub(decimals)?, '.');
        }
        Some(if number < 0 { format!("-{digits}") } else { digits })
    }

    fn rule(&mut self, name: &str, depth: usize) -> Result<String, String> {
        let forms = self.rules.get(name).filter(|forms| !forms.is_empty()).ok_or_else(|| {
            format!("`{{{name}}}` is not a range, a choice, a rule, or a name that was given a value before it.")
        })?;
        match depth {
            ..FREE_DEPTH => {
                let form = &forms[self.below(forms.len() as u128) as usize];
                self.text(form, depth + 1)
            }
            FREE_DEPTH..MOST_DEPTH => self.text(&forms[0], depth + 1),
            _ => Err(format!("The rule `{name}` never ends. A rule's first form must not lead back to it.")),
        }
    }
}

fn bounded(text: String) -> Result<String, String> {
    if text.len() > MOST_BYTES { Err("Its template makes an input of more than 1 MiB.".to_owned()) } else { Ok(text) }
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(is_name_character)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(template: &str, seed: u64) -> Result<String, String> {
        let forms = |forms: &[&str]| forms.iter().map(|&form| form.to_owned()).collect();
        let rules = [("e".to_owned(), forms(&["{a|b}", "({e} {+|*} {e})"])), ("loop".to_owned(), forms(&["{loop}"]))];
        Generator::new("a", seed, &rules.into()).fill(template)
    }

    #[test]
    fn a_range_gives_every_number_in_it_and_no_other() {
        let all = |template| {
            let mut seen: Vec<_> = (0..200).map(|seed| fill(template, seed).unwrap()).collect();
            seen.sort();
            seen.dedup();
            seen.join(" ")
        };
        assert_eq!(all("{-2..1}"), "-1 -2 0 1");
        assert_eq!(all("{ -0.02 .. 0.0 }"), "-0.01 -0.02 0.00");
        assert_eq!(all("{{{a | x | =}}}"), "{=} {a} {x}");
    }

    #[test]
    fn a_name_is_repeated_and_counts_a_list() {
        for seed in 0..100 {
            let text = fill("{n = 0..5} {n} {7..9 x n}", seed).unwrap();
            let numbers: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
            assert!(numbers[0] == numbers[1] && numbers.len() == 2 + numbers[0], "{text}");
        }
    }

    #[test]
    fn a_rule_recurses_and_ends() {
        let lengths = (0..100).map(|seed| fill("{e}", seed).unwrap().matches(['a', 'b']).count());
        assert!((5..=16).contains(&lengths.max().unwrap()));
    }

    /// A change here would change the marks of work that is marked again.
    #[test]
    fn the_choices_are_the_same_in_every_release() {
        assert_eq!(fill("{0..999 x 4}", 7).unwrap(), "635 595 91 479");
    }

    #[test]
    fn no_template_panics_or_runs_away() {
        for bad in ["{", "}", "{}", "{9..1}", "{a..b}", "{{e}", "{a|{e}}", "{loop}", "{1..2 x n}", "{| x 99999999999}"]
        {
            assert!(fill(bad, 0).is_err(), "{bad}");
        }
        let pieces = ["{", "}", "..", ".", "|", " x ", "=", "n", "e", "-", "3", "9223372036854775807", "é"];
        let mut random = fastrand::Rng::with_seed(2);
        for seed in 0..3000 {
            let inside: String = (0..random.usize(..6)).map(|_| random.choice(pieces).unwrap()).collect();
            let template = format!("{{{inside}}}");
            assert_eq!(fill(&template, seed), fill(&template, seed));
        }
    }
}
