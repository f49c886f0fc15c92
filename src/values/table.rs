//! From samples to the library's table.

use dabiao_codegen::{Error, Table, Value};

use super::{Field, Inputs, Numbers, Samples, ValueType};

impl Samples {
    pub fn table(&self, name: &str) -> Result<Table, Error> {
        let Field { value_type, numbers } = &self.fields[0];
        let whole: &[i128] = match numbers {
            Numbers::Whole(values) => values,
            Numbers::Real(values) => return self.table_of(name, values, |value| value),
        };
        match value_type {
            ValueType::Auto => self.table_of(name, whole, |value| value),
            ValueType::U8 => self.table_of(name, whole, |value| value as u8),
            ValueType::U16 => self.table_of(name, whole, |value| value as u16),
            ValueType::U32 => self.table_of(name, whole, |value| value as u32),
            ValueType::U64 => self.table_of(name, whole, |value| value as u64),
            ValueType::I8 => self.table_of(name, whole, |value| value as i8),
            ValueType::I16 => self.table_of(name, whole, |value| value as i16),
            ValueType::I32 => self.table_of(name, whole, |value| value as i32),
            ValueType::I64 => self.table_of(name, whole, |value| value as i64),
            ValueType::Bool => self.table_of(name, whole, |value| value != 0),
            ValueType::F32 => self.table_of(name, whole, |bits| f32::from_bits(bits as u32)),
            ValueType::F64 => self.table_of(name, whole, |bits| f64::from_bits(bits as u64)),
        }
    }

    fn table_of<T: Copy, V: Value>(
        &self,
        name: &str,
        stored: &[T],
        typed: impl Fn(T) -> V,
    ) -> Result<Table, Error> {
        let Inputs::Grid(domain) = &self.inputs;
        Table::from_slice(name, &domain[..], &stored.iter().copied().map(typed).collect::<Vec<V>>())
    }
}
