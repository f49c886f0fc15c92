//! Snowmen: the simulation, and the formula over a table of reciprocals that replaces it.

use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::program::Comparison::Less;
use crate::program::{Body, Entry, Parameter, Program, Verifier};
use crate::{Error, Lookup, Name, layout};

/// The most snow at the start, n, that the lookup takes.
pub const MAX_INITIAL_SNOW: u32 = 1000;

/// The most that the lookup takes for each of m, k, p and t.
pub const MAX_PARAMETER: u32 = 100;

/// One minute of the simulation, as things stand at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Minute {
    /// Snowmen built in this minute.
    pub built: u64,
    /// Snowmen built so far.
    pub total: u64,
    /// Layers of snow left.
    pub snow: u64,
}

/// Each minute of the query `[n, m, k, p, t]`: m layers fall, then up to p snowmen are built, of k
/// layers each. With k = 0 snow is no limit.
pub fn minutes(query: [u32; 5]) -> impl Iterator<Item = Minute> {
    let [n, m, k, p, t] = query.map(u64::from);
    (0..t).scan(Minute { snow: n, ..Minute::default() }, move |minute, _| {
        let snow = minute.snow + m;
        let built = snow.checked_div(k).map_or(p, |enough_for| enough_for.min(p));
        *minute = Minute { built, total: minute.total + built, snow: snow - built * k };
        Some(*minute)
    })
}

/// The snowmen built by the end of the query `[n, m, k, p, t]`, minute by minute.
///
/// ```
/// assert_eq!(dabiao_codegen::snowman::simulate([3, 1, 2, 1, 3]), 3);
/// ```
pub fn simulate(query: [u32; 5]) -> u64 {
    minutes(query).last().map_or(0, |minute| minute.total)
}

/// The lookup: min(p·t, ⌊(n + m·t) / k⌋), with the division done by a reciprocal.
///
/// # Errors
/// Only for a bug in the generator.
pub fn lookup(name: Name) -> Result<Lookup, Error> {
    let mut program = Program::default();
    let reciprocals = (1..=u64::from(MAX_PARAMETER)).map(|k| u64::from(u16::MAX) / k).collect();
    let reciprocals = layout::whole_bytes(&Rc::new(reciprocals)).build(&mut program, "reciprocals");

    let (mut body, [snow, k]) = Body::taking(["snow", "k"]);
    let estimate = body.bind("estimate", (&snow * reciprocals.at(&k - 1)) >> 16);
    body.return_if(snow - &estimate * &k, Less, k, &estimate);
    let quotient = program.add_function(body.returning("quotient", estimate + 1));
    verify_quotients(&program)?;

    let (mut body, [n, m, k, p, t]) = Body::taking(["n", "m", "k", "p", "t"]);
    let by_snow = body.bind("by_snow", quotient.call(vec![n + m * &t, k]));
    let by_time = body.bind("by_time", p * t);
    program.add_function(body.returning("formula", by_snow.min(by_time)));

    let ranges: [(&str, RangeInclusive<u32>); 5] = [
        ("n", 0..=MAX_INITIAL_SNOW),
        ("m", 0..=MAX_PARAMETER),
        ("k", 1..=MAX_PARAMETER),
        ("p", 1..=MAX_PARAMETER),
        ("t", 1..=MAX_PARAMETER),
    ];
    let parameters = ranges.map(|(name, range)| Parameter::unsigned(name, range));
    let summary =
        "The most snowmen of k layers, at p a minute for t minutes, from n layers plus m a minute.";
    let entry = Entry::get(&program, summary.to_owned(), parameters.to_vec());
    Ok(Lookup::new(name, program, vec![entry]))
}

/// The estimate only grows with the snow, so a quotient that is right at both ends of a run of
/// equal quotients is right within it.
fn verify_quotients(program: &Program) -> Result<(), Error> {
    let most_snow = MAX_INITIAL_SNOW + MAX_PARAMETER * MAX_PARAMETER;
    let parameters = vec![
        Parameter::unsigned("snow", 0..=most_snow),
        Parameter::unsigned("k", 1..=MAX_PARAMETER),
    ];
    let entry = Entry::get(program, String::new(), parameters);
    let mut verifier = Verifier::new(program, &entry);
    for k in 1..=MAX_PARAMETER {
        for quotient in 0..=most_snow / k {
            for snow in [quotient * k, most_snow.min(quotient * k + k - 1)] {
                verifier.verify(&[snow.into(), k.into()], quotient.into())?;
            }
        }
    }
    Ok(())
}
