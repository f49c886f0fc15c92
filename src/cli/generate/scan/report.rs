//! A scan's findings, as text and as JSON.

use std::collections::BTreeSet;

use dabiao_codegen::Target;
use serde_json::{Value, json};

use crate::cli::failure::printable;
use crate::sources::object::{ByteUse, LinkedLibm};
use crate::sources::scan::{Finding, Offer, Scan};

/// So many names of a list are shown. The JSON has them all.
const SHOWN_NAMES: usize = 3;

/// The constants that are in no row, and what to call them.
const REMAINDERS: [(ByteUse, &str); 6] = [
    (ByteUse::Literal, "string literals"),
    (ByteUse::Refused, "arrays that cannot be packed, as the notes say"),
    (ByteUse::Generated, "tables that Dabiao has packed"),
    (ByteUse::Libm, "tables of libm"),
    (ByteUse::Named, "structs, single numbers, and constants with no debug information"),
    (ByteUse::Unnamed, "bytes with no name, such as padding and jump tables"),
];

const ADVICE: &str = "\
An array saves nothing while anything still refers to it. Where it is reached through a pointer,
make that a NAME_pointer, and change each *p or p[i] to NAME_read(p) or NAME_read(p + i).
";

/// An object for each array that can be packed.
pub(super) fn json(scan: &Scan) -> Value {
    let of_array = |array: &Finding| {
        let mut row: Value = costs(array);
        row["name"] = array.offer.arrays[0].as_str().into();
        row["family"] = scan.family_of(array).map_or(Value::Null, |family| {
            let mut all: Value = costs(family);
            all["arrays"] = family.offer.arrays.clone().into();
            all
        });
        row
    };
    scan.arrays.iter().map(of_array).collect()
}

fn costs(Finding { offer, command, referrers }: &Finding) -> Value {
    json!({
        "bytes": offer.bytes,
        "packed_bytes": offer.chosen.bytes,
        "saved_bytes": offer.savings()[0],
        "smallest_bytes": offer.smallest.bytes,
        "cycles": offer.cycles,
        "packed_cycles": offer.chosen.cycles,
        "smallest_cycles": offer.smallest.cycles,
        "layout": offer.chosen.layout,
        "smallest_layout": offer.smallest.layout,
        "functions": referrers.functions,
        "stored_in": referrers.variables,
        "command": command.to_string(),
    })
}

pub(super) fn text(scan: &Scan) -> String {
    let (rows, idle): (Vec<&Finding>, Vec<&Finding>) =
        scan.recommended().into_iter().partition(|one| one.offer.savings() != [0, 0]);
    let parts: [Option<String>; 5] = [
        Some(opening(scan, &rows)),
        (!rows.is_empty()).then(|| table(scan, &rows)),
        remainders(scan, &idle),
        libm(&scan.libm, scan.spec.target),
        commands(scan, &rows),
    ];
    parts.into_iter().flatten().collect::<Vec<String>>().join("\n")
}

fn opening(scan: &Scan, rows: &[&Finding]) -> String {
    let (flash, constants) = (scan.ledger.flash(), scan.ledger.constants());
    let percent: u64 = (100 * constants + flash / 2) / flash.max(1);
    let [chosen, smallest] =
        [0, 1].map(|at| rows.iter().map(|one| one.offer.savings()[at]).sum::<u64>());
    format!(
        "The file has {flash} bytes of flash, of which {constants} ({percent}%) are constants.\n\
         Packing would save {chosen} bytes, or {smallest} with the smallest layouts.\n\
         Estimates for {}. Packed bytes include the lookup's code.\n",
        scan.spec.target.unwrap_or_default()
    )
}

fn table(scan: &Scan, rows: &[&Finding]) -> String {
    let chosen: &str = if scan.spec.has_goal_or_budget() { "chosen" } else { "balanced" };
    let mut text: String = format!("{:>16}{chosen:>16}{:>16}\n", "now", "smallest");
    text += &format!("{}  array\n", "    bytes cycles".repeat(3));
    for Finding { offer, referrers, .. } in rows {
        let Offer { bytes, cycles, chosen, smallest, arrays } = offer;
        let costs =
            [(*bytes, *cycles), (chosen.bytes, chosen.cycles), (smallest.bytes, smallest.cycles)];
        let costs: String = costs.map(|(bytes, cycles)| format!("{bytes:9}{cycles:7}")).concat();
        text += &format!("{costs}  {}\n", listed(arrays.iter()));
        for (words, names) in
            [("used by", &referrers.functions), ("address stored in", &referrers.variables)]
        {
            if !names.is_empty() {
                text += &format!("{:1$}    {words} {2}\n", "", costs.len(), listed(names.iter()));
            }
        }
    }
    text
}

fn listed<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    let more: usize = names.len().saturating_sub(SHOWN_NAMES);
    let shown: Vec<String> = names.take(SHOWN_NAMES).map(|name| printable(name)).collect();
    shown.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}

/// A line for each kind of constant that is in no row.
fn remainders(scan: &Scan, idle: &[&Finding]) -> Option<String> {
    let of_idle = (!idle.is_empty()).then(|| {
        let bytes: u64 = idle.iter().map(|one| one.offer.bytes).sum();
        let names: String = listed(idle.iter().map(|one| &one.offer.arrays[0]));
        format!("{bytes:9}  arrays that packing would not shrink: {names}\n")
    });
    let line = |(usage, words): (ByteUse, &str)| {
        Some(format!("{:9}  {words}\n", scan.ledger.0.get(&usage)?))
    };
    let lines: String =
        of_idle.into_iter().chain(REMAINDERS.into_iter().filter_map(line)).collect();
    (!lines.is_empty()).then(|| format!("The other constants:\n{lines}"))
}

fn libm(
    LinkedLibm { functions, shared_bytes }: &LinkedLibm,
    target: Option<Target>,
) -> Option<String> {
    // avr-libc's functions are smaller than ours.
    if functions.is_empty() || target == Some(Target::Avr) {
        return None;
    }
    let line = |(function, bytes)| format!("{bytes:9}  {function}\n");
    let mut lines: String = functions.iter().map(line).collect();
    lines.extend((*shared_bytes > 0).then(|| format!("{shared_bytes:9}  what they share\n")));
    let names: Vec<&str> = functions.keys().map(|function| function.name()).collect();
    let target: String = target.map_or(String::new(), |target| format!(" --target {target}"));
    Some(format!(
        "libm's functions, which one file can replace with smaller and less precise ones:\n{lines}\n\
         dabiao-gen math {}{target} -o fast_math.c\n",
        names.join(" ")
    ))
}

/// The advice, and the command for each row that it would shrink.
fn commands(scan: &Scan, rows: &[&Finding]) -> Option<String> {
    let gains = |one: &&&Finding| one.offer.savings()[0] > 0 || !scan.spec.has_goal_or_budget();
    let commands = || rows.iter().filter(gains).map(|one| &one.command);
    let keeps: BTreeSet<&String> = commands().filter_map(|one| one.keep.as_ref()).collect();
    let lines: String = keeps
        .into_iter()
        .chain(commands().map(|one| &one.pack))
        .map(|line| format!("{line}\n"))
        .collect();
    (!lines.is_empty()).then(|| format!("{ADVICE}\n{lines}"))
}
