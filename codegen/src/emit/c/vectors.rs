//! The steps of `NAME_many` on 16 keys at once with AVX-512, where the arrays are small enough to be
//! read from registers. No compiler finds that by itself. The loops in stages are its portable twin.
//!
//! Each lane holds its value in 32 bits, extended as the value's type says.

use super::data::array_name;
use super::{cast, private};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::emit::scope::{NAMES_IN_MANY, Scope};
use crate::program::{
    Comparison, Condition, Expr, Function, IntType, LANES, Node, Operator, Pattern, Statement,
};
use crate::text::indented;

/// Past this many items, plain loads are as quick.
const MOST_ITEMS: usize = 256;

/// One instruction picks among this many.
const ITEMS_A_PICK: usize = 32;

const HEADER: &str = "\
// GCC 12 warns of its own header.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored \"-Wmaybe-uninitialized\"
#include <immintrin.h>
#pragma GCC diagnostic pop
#else
#include <immintrin.h>
#endif
";

pub(super) struct Vectors<'a> {
    scope: Scope<'a>,
    /// Each array that is read.
    arrays: Vec<usize>,
}

impl<'a> Vectors<'a> {
    /// `None` unless the straightened function has this form.
    pub fn of(listing: &'a Listing<'a>, function: &'a Function) -> Option<Self> {
        let program = listing.verified.program();
        let mut is_fit: bool =
            listing.lookup.record.pattern == Pattern::One && program.scalars[0].is_integer();
        let mut arrays: Vec<usize> = Vec::new();
        function.block.walk(&mut |expr| {
            is_fit &= expr.ty.bits <= u32::BITS;
            match *expr.node {
                Node::Binary { operator: Operator::Divide | Operator::Remainder, .. } => {
                    is_fit = false
                }
                Node::Read(array, _) if !arrays.contains(&array) => arrays.push(array),
                _ => {}
            }
        });
        let items: usize = arrays.iter().map(|&array| program.array(array).length).sum();
        is_fit &= (1..=MOST_ITEMS).contains(&items)
            && arrays.iter().all(|&array| listing.verified.reader(array).is_none());
        is_fit.then(|| Self { scope: Scope::avoiding(listing, function, &NAMES_IN_MANY), arrays })
    }

    fn lookup(&self) -> &Lookup {
        self.scope.listing.lookup
    }

    /// The header, and a function that picks among each power of two of items.
    pub fn helpers(&self) -> String {
        let most: usize =
            self.arrays.iter().map(|&array| self.copy_of(array).1).fold(0, usize::max);
        let counts =
            (0..).map(|doublings| ITEMS_A_PICK << doublings).take_while(|&count| count <= most);
        let pickers: String = counts.map(|count| self.picker(count)).collect();
        format!(
            "#ifdef __AVX512F__\n{HEADER}\n// Each gives the item at every lane's index.\n{pickers}#endif\n\n"
        )
    }

    fn picker_name(&self, count: usize) -> String {
        private(self.lookup(), &format!("pick_of{count}"))
    }

    fn picker(&self, count: usize) -> String {
        let (half, of_half) = (count / 2, self.picker_name(count / 2));
        let body: String = match count {
            ITEMS_A_PICK => format!(
                "return _mm512_permutex2var_epi32(_mm512_loadu_si512(items), indices, _mm512_loadu_si512(&items[{half}]));\n"
            ),
            _ => format!(
                "const __mmask16 is_high = _mm512_test_epi32_mask(indices, _mm512_set1_epi32({half}));\n\
                 return _mm512_mask_blend_epi32(is_high, {of_half}(items, indices), {of_half}(&items[{half}], indices));\n"
            ),
        };
        let name: String = self.picker_name(count);
        format!(
            "static inline __m512i {name}(const int32_t *items, __m512i indices) {{\n{}}}\n",
            indented(&body)
        )
    }

    /// `keys` names the array of each parameter.
    pub fn loops(&self, keys: &[String]) -> String {
        let function: &Function = self.scope.function;
        let used = (0..function.arity).filter(|&parameter| function.uses(parameter));
        let loads = used.map(|at| (at, self.load(&keys[at], self.scope.type_of(at))));
        let steps = function.block.statements.iter().filter_map(|statement| match statement {
            Statement::Let(variable, value) => Some((*variable, self.expr(value))),
            _ => None,
        });
        let define = |(variable, value): (usize, String)| {
            format!("const __m512i {} = {value};\n", self.scope.names[variable])
        };
        let lanes: String = loads.chain(steps).map(define).chain(self.store()).collect();
        let copies: String = self.arrays.iter().map(|&array| self.widened_copy(array)).collect();
        let body = format!(
            "{copies}for (; (count - done) >= 16u; done += 16u) {{\n{}}}\n",
            indented(&lanes)
        );
        format!(
            "#ifdef __AVX512F__\n// The same steps for 16 keys at once, with the data in registers.\n\
             if (count >= {LANES}u) {{\n{}}}\n#endif\n",
            indented(&body)
        )
    }

    /// The name of an array's copy, and the length that it is padded to.
    fn copy_of(&self, array: usize) -> (String, usize) {
        let data = self.scope.listing.data(array);
        (format!("{}_items", data.name), data.length().next_power_of_two().max(ITEMS_A_PICK))
    }

    fn widened_copy(&self, array: usize) -> String {
        let ((copy, padded), data) = (self.copy_of(array), self.scope.listing.data(array));
        let (name, source, length) =
            (&self.lookup().name, array_name(self.lookup(), data), data.length());
        format!(
            "int32_t {copy}[{padded}] = {{0}};\n\
             for (size_t at = 0; at < {length}u; at++) {{\n    {copy}[at] = {name}_AS(int32_t, {source}[at]);\n}}\n"
        )
    }

    fn load(&self, keys: &str, ty: IntType) -> String {
        if ty.bits == u32::BITS {
            return format!("_mm512_loadu_si512(&{keys}[done])");
        }
        let (prefix, width): (&str, u32) =
            (if ty.bits == u8::BITS { "_mm" } else { "_mm256" }, 16 * ty.bits);
        let untyped: String = cast(self.lookup(), "const void *", &format!("&{keys}[done]"));
        let address: String = cast(self.lookup(), &format!("const __m{width}i *"), &untyped);
        format!("_mm512_cvtep{}{}_epi32({prefix}_loadu_si{width}({address}))", sign(ty), ty.bits)
    }

    /// A store cuts each lane down by itself.
    fn store(&self) -> Option<String> {
        let Node::Answer(numbers) = &*self.scope.function.block.result.node else { return None };
        let (bits, uncut): (u32, &Expr) = (numbers[0].ty.bits, numbers[0].before_cast());
        let lanes: String = self.expr(uncut);
        Some(match bits {
            32 => format!("_mm512_storeu_si512(&out[done], {lanes});\n"),
            _ => format!("_mm512_mask_cvtepi32_storeu_epi{bits}(&out[done], 0xffff, {lanes});\n"),
        })
    }

    fn expr(&self, expr: &Expr) -> String {
        match &*expr.node {
            Node::Constant(value) => constant(*value),
            Node::Variable(variable) => self.scope.names[*variable].clone(),
            Node::Read(array, index) => {
                let (copy, length) = self.copy_of(*array);
                format!("{}({copy}, {})", self.picker_name(length), self.expr(index))
            }
            Node::Cast(inner) if expr.ty.holds(inner.ty.interval()) => self.expr(inner),
            Node::Cast(inner) => cut_to(expr.ty, self.expr(inner)),
            Node::Select(condition, chosen, otherwise) => {
                let (chosen, otherwise) = (self.expr(chosen), self.expr(otherwise));
                format!("_mm512_mask_blend_epi32({}, {otherwise}, {chosen})", self.mask(condition))
            }
            Node::Binary { operator, wraps, left, right } => {
                let whole: String = self.binary(*operator, left, right);
                if *wraps { cut_to(expr.ty, whole) } else { whole }
            }
            Node::Bytes(_) | Node::Call(..) | Node::Answer(_) => {
                unreachable!("a straightened function has no calls")
            }
        }
    }

    fn binary(&self, operator: Operator, left: &Expr, right: &Expr) -> String {
        let name: &str = match operator {
            Operator::Add => "add",
            Operator::Subtract => "sub",
            Operator::Multiply => "mullo",
            Operator::And => "and",
            Operator::Or => "or",
            Operator::Xor => "xor",
            Operator::ShiftLeft => "sll",
            Operator::ShiftRight if left.ty.is_signed => "sra",
            Operator::ShiftRight => "srl",
            Operator::Divide | Operator::Remainder => unreachable!("a division has no vector form"),
        };
        let (form, right): (&str, String) = match (operator.is_shift(), right.as_constant()) {
            (true, Some(count)) => ("i", count.to_string()),
            (true, None) => ("v", self.expr(right)),
            (false, _) => ("", self.expr(right)),
        };
        format!("_mm512_{name}{form}_epi32({}, {right})", self.expr(left))
    }

    fn mask(&self, Condition { left, comparison, right }: &Condition) -> String {
        let test: &str = match comparison {
            Comparison::Less => "lt",
            Comparison::AtLeast => "ge",
            Comparison::Greater => "gt",
            Comparison::Equal => "eq",
            Comparison::Unequal => "neq",
        };
        format!(
            "_mm512_cmp{test}_ep{}32_mask({}, {})",
            sign(left.ty),
            self.expr(left),
            self.expr(right)
        )
    }
}

fn sign(ty: IntType) -> char {
    if ty.is_signed { 'i' } else { 'u' }
}

fn constant(value: i128) -> String {
    match value as i32 {
        i32::MIN => format!("_mm512_set1_epi32({} - 1)", i32::MIN + 1),
        bits => format!("_mm512_set1_epi32({bits})"),
    }
}

/// The lanes modulo a type.
fn cut_to(ty: IntType, lanes: String) -> String {
    match (u32::BITS - ty.bits, ty.is_signed) {
        (0, _) => lanes,
        (spare, true) => format!("_mm512_srai_epi32(_mm512_slli_epi32({lanes}, {spare}), {spare})"),
        (_, false) => format!("_mm512_and_epi32({lanes}, {})", constant(ty.interval().most)),
    }
}
