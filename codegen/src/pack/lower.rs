//! Lowers a table and a scheme into one whole program.
//!
//! Each plan becomes a private helper. A public getter then calls those, always in this order:
//!
//! 1. It deals with arguments [outside] their domains.
//! 2. It finds the row, if the scheme has one, and fails if that says that the key is absent.
//! 3. It reads each field, at the row or at the arguments.
//! 4. It gives the fields as its answer.
//!
//! A table may have several getters, which share the helpers and so the data.

use super::scheme::{FieldSource, ValueStore};
use super::{Scheme, outside};
use crate::layout::Plan;
use crate::program::{
    Body, Coding, Expr, Function, Getter, IntType, Interval, Parameter, Program, Role, Signature,
    TextPurpose, TextUse,
};
use crate::{Outside, Table, Target, names};

const ROWS: Role = Role::new("rows", "row", "the numbers of the rows");

const CLAMPED_NAN: &str = "A NaN is clamped as the infinity of its sign is.";

const IGNORED_CASE: &str = "An ASCII letter in the key may have either case.";

/// A scheme whose helpers have been added to a program, ready for getters to call. It knows each
/// helper by its number.
pub(super) struct Lowered<'a> {
    table: &'a Table,
    scheme: &'a Scheme,
    /// For each argument, the helper that clamps or wraps it. Empty if the table has no such rule.
    adjusters: Vec<usize>,
    /// The helper that finds the row.
    pub row: Option<usize>,
    /// The helper that reads each field, or `None` for a field that is the row itself.
    fields: Vec<Option<usize>>,
}

impl<'a> Lowered<'a> {
    /// Adds the scheme's helpers to `program`.
    pub fn new(
        table: &'a Table,
        scheme: &'a Scheme,
        program: &mut Program,
        target: Target,
    ) -> Self {
        program.scalars = table.fields.iter().map(|field| field.scalar).collect();
        program.field_words = names::field_words(&table.record.field_names, table.fields.len());
        let mut lowered =
            Self { table, scheme, adjusters: Vec::new(), row: None, fields: Vec::new() };
        if let Some(rule) = table.axes.outside {
            let add = |one: &Parameter| {
                let may_divide: bool = target.divides(one.ty.bits) || table.is_staged_on(target);
                match table.axes.argument_coding {
                    Coding::Whole => outside::add_clamp_or_wrap(program, one, rule, may_divide),
                    Coding::Float => outside::add_float_clamp(program, one),
                }
            };
            lowered.adjusters = table.axes.parameters.iter().map(add).collect();
        }
        if let Some(plan) = &scheme.row {
            let role: Role = if lowered.is_row_the_value() { Role::VALUES } else { ROWS };
            let finder: Function = lowered.at_arguments(program, plan, role, 0);
            lowered.row = Some(program.add(format!("find_{}", lowered.row_name()), finder));
        }
        lowered.fields = (0..table.fields.len()).map(|at| lowered.add_field(program, at)).collect();
        match &scheme.store {
            Some(ValueStore::Texts(texts)) => {
                texts.add_to(program, TextPurpose::Values, table.record.has_bytes);
            }
            #[cfg(feature = "coded")]
            Some(ValueStore::Glyphs(glyphs)) => glyphs.add_to(program),
            None => {}
        }
        lowered
    }

    fn is_row_the_value(&self) -> bool {
        matches!(self.scheme.fields[..], [FieldSource::AsRow])
    }

    fn row_name(&self) -> &'static str {
        if self.is_row_the_value() { "value" } else { "row" }
    }

    /// The function that reads `plan` at the table's arguments, and adds `origin`. A map's plan
    /// takes the key as it is. A grid's indices are moved to start where the plan's axes do.
    fn at_arguments(
        &self,
        program: &mut Program,
        plan: &Plan,
        role: Role,
        origin: i128,
    ) -> Function {
        let axes = &self.table.axes;
        let mut domains: Vec<(&str, Interval)> = Parameter::domains(&axes.parameters);
        domains.iter_mut().for_each(|(_, domain)| *domain = axes.argument_coding.hull(*domain));
        program.function(&domains, |body, arguments| {
            let coordinate = |(axis, one): (usize, &Expr)| {
                one - if axes.is_map() { 0 } else { one.interval.least - plan.first(axis) }
            };
            let at: Vec<Expr> = arguments.iter().enumerate().map(coordinate).collect();
            plan.value(body, role, &at) + origin
        })
    }

    /// Adds the helper that reads one field, if it needs one, and returns the helper's number.
    fn add_field(&self, program: &mut Program, at: usize) -> Option<usize> {
        let role: Role = Role::VALUES.of_field(at);
        let finder: Function = match &self.scheme.fields[at] {
            FieldSource::AsRow => return None,
            FieldSource::AtIndices(plan) => {
                self.at_arguments(program, plan, role, self.table.fields[at].origin())
            }
            FieldSource::AtRow(plan) => {
                program.function(&[("row", Interval::below(plan.length()))], |body, row| {
                    body.explain(|| {
                        "A row number is found once, and the fields are read at that row."
                            .to_owned()
                    });
                    plan.value(body, role, row)
                })
            }
        };
        Some(program.add(program.finder_name(at, "value"), finder))
    }

    /// The main getter, `NAME_get`, with its documentation. If it cannot fail, it is `NAME_at` too.
    pub fn getter(&self, program: &mut Program) -> Getter {
        let axes = &self.table.axes;
        let mut getter: Getter = self.getter_of(program, &axes.parameters);
        let (has_default, is_map) = (!self.table.default().is_empty(), axes.is_map());
        let place: &str = match axes.parameters.len() {
            _ if is_map => "for this key",
            1 => "at this index",
            _ => "at these indices",
        };
        let verb: &str = match axes.outside {
            Some(Outside::Clamp) => "is clamped to the range",
            Some(Outside::Wrap) => "is wrapped into the range",
            None if has_default => "gives the default unless it is",
            None => "must be",
        };
        let mut documentation = vec![match self.table.record.font {
            Some(_) => "The glyph of the font `NAME` for this code point.".to_owned(),
            None => format!("The entry of the table `NAME` {place}."),
        }];
        match axes.text_keys() {
            None if axes.argument_coding == Coding::Float => {
                let Interval { least, most } = axes.parameters[0].domain;
                let [least, most] = [least, most].map(|rank| Coding::Float.show(rank));
                documentation = vec![
                    "The function `NAME` at `x`.".to_owned(),
                    format!("`x` {verb} from {least} to {most}."),
                ];
                documentation.extend(axes.outside.map(|_| CLAMPED_NAN.to_owned()));
            }
            None if axes.has_breakpoints => {
                documentation = vec!["The map `NAME`, interpolated at this pair.".to_owned()];
                let names = axes.names.iter().flat_map(|names| names.iter());
                for ((one, name), which) in
                    axes.parameters.iter().zip(names).zip(["rows'", "columns'"])
                {
                    let Parameter { name: own, domain: Interval { least, most }, .. } = one;
                    let name: String = if name.is_empty() {
                        String::new()
                    } else {
                        format!(", `{}`,", names::identifier(name))
                    };
                    documentation.push(format!(
                        "`{own}` is on the {which} axis{name} and {verb} from {least} to {most}."
                    ));
                }
            }
            None => documentation.extend(Parameter::describe_domains(&axes.parameters, verb)),
            Some(keys) => documentation.extend(keys.ignores_case.then(|| IGNORED_CASE.to_owned())),
        }
        getter.signatures.push(Signature::new("get", documentation));
        if !getter.can_fail() {
            getter.signatures.push(self.total_signature("which cannot fail"));
        }
        getter
    }

    /// `NAME_at` for a getter that can fail, if each domain is just that of some narrower type.
    pub fn narrow_getter(&self, program: &mut Program) -> Option<Getter> {
        if self.table.axes.is_map() || self.table.axes.argument_coding == Coding::Float {
            return None;
        }
        let narrowed = |parameter: &Parameter| {
            let ty = IntType::holding(parameter.domain, u8::BITS);
            (ty.interval() == parameter.domain && ty != parameter.ty)
                .then_some(Parameter { ty, ..*parameter })
        };
        let parameters = self.table.axes.parameters.iter().map(narrowed);
        let getter: Getter =
            self.getter_of(program, &parameters.collect::<Option<Vec<Parameter>>>()?);
        let signature: Signature = self.total_signature("for types that hold no other arguments");
        Some(Getter { signatures: vec![signature], ..getter })
    }

    /// A private getter that takes an entry's place in row-major order, for several dimensions.
    pub fn getter_by_place(&self, program: &mut Program) -> Getter {
        let place = [Parameter::unsigned("place", 0, self.table.axes.count() as u32 - 1)];
        let getter = Getter::new(program, &place, |body, arguments| {
            body.guard_all(&place, arguments, &body.refusal());
            self.answer_at_place(body, &arguments[0].within(place[0].domain))
        });
        getter.by_place("The entry at this place in row-major order, counted from 0.")
    }

    /// `NAME_read`, which takes a pointer on trust.
    pub fn getter_by_pointer(&self, program: &mut Program, pointer: Parameter) -> Getter {
        let getter = Getter::new(program, &[pointer], |body, arguments| {
            let place: Expr = arguments[0].within(pointer.domain) - pointer.domain.least;
            self.answer_at_place(body, &place)
        });
        let documentation: Vec<String> = vec![
            "The entry that `p` points to.".to_owned(),
            "As with an array, nothing checks that there is one.".to_owned(),
        ];
        let signature = Signature { is_total: true, ..Signature::new("read", documentation) };
        Getter { signatures: vec![signature], ..getter }
    }

    /// Writes the steps from an entry's place in row-major order to the answer.
    fn answer_at_place(&self, body: &mut Body<'_>, place: &Expr) -> Expr {
        let (axes, lengths) = (&self.table.axes.parameters, self.table.axes.lengths());
        let (mut rest, mut indices) = (place.clone(), Vec::<Expr>::new());
        for (at, axis) in axes.iter().enumerate() {
            let [steps, left_over] = match lengths[at + 1..].iter().product() {
                1 => [rest, 0.into()],
                inner => body.divide(["steps", "rest"], &rest, inner),
            };
            indices.push(body.bind(axis.name, steps + axis.domain.least));
            rest = left_over;
        }
        self.answer(body, &indices)
    }

    /// The signature of `NAME_at`, whose summary ends with `clause`.
    fn total_signature(&self, clause: &str) -> Signature {
        let summary: String = format!("The same as `NAME_get`, {clause}.");
        Signature { is_total: true, ..Signature::new("at", vec![summary]) }
    }

    /// A getter with these parameters, and no name yet.
    fn getter_of(&self, program: &mut Program, parameters: &[Parameter]) -> Getter {
        let getter = Getter::new(program, parameters, |body, arguments| {
            if self.table.axes.text_keys().is_some() {
                body.take_text(TextUse::Key);
            }
            let inside: Vec<Expr> = self.locate(body, parameters, arguments);
            self.answer(body, &inside)
        });
        Getter {
            wraps: self.table.axes.outside == Some(Outside::Wrap),
            coding: self.table.axes.argument_coding,
            ..getter
        }
    }

    /// Writes the steps for arguments outside their domains, and returns arguments that are inside.
    fn locate(
        &self,
        body: &mut Body<'_>,
        parameters: &[Parameter],
        arguments: &[Expr],
    ) -> Vec<Expr> {
        if self.adjusters.is_empty() {
            // For a map, this guard only rejects keys outside the domain. An absent key within it
            // is found out by the row's helper.
            let answer: Expr = body.answer(self.table.default().into_iter().map(Expr::from));
            match self.table.axes.argument_coding {
                Coding::Whole => body.guard_all(parameters, arguments, &answer),
                Coding::Float => {
                    outside::guard_float(body, &arguments[0], parameters[0].domain, answer)
                }
            }
            return arguments.to_vec();
        }
        let names = ["inside_i", "inside_j", "inside_k", "inside_l"];
        let moved = |((&adjuster, argument), name): ((&usize, &Expr), &'static str)| {
            body.define(name, body.call(adjuster, std::slice::from_ref(argument)))
        };
        self.adjusters.iter().zip(arguments).zip(names).map(moved).collect()
    }

    /// Writes the steps from arguments within their domains to the answer.
    fn answer(&self, body: &mut Body<'_>, arguments: &[Expr]) -> Expr {
        let find_row = |finder: usize| body.define(self.row_name(), body.call(finder, arguments));
        let row: Vec<Expr> = self.row.map(find_row).into_iter().collect();
        if let Some((row, absent)) = row.first().zip(self.scheme.absent) {
            body.leave_if(row.equals(absent), body.refusal());
        }
        let number = |(finder, source): (&Option<usize>, &FieldSource)| match (*finder, source) {
            (Some(finder), FieldSource::AtIndices(_)) => body.call(finder, arguments),
            (Some(finder), _) => body.call(finder, &row),
            (None, _) => row[0].clone(),
        };
        body.answer(self.fields.iter().zip(&self.scheme.fields).map(number))
    }
}
