//! From samples to the library's table.

use dabiao_codegen::{Cell, Error, Table, Tolerance, Value};

use super::{Field, Inputs, Numbers, Samples, ValueType};

impl Samples {
    /// The tolerance is for each field of integers; the others stay exact. The error says where and
    /// why.
    pub fn table(&self, name: &str, tolerance: Option<Tolerance>) -> Result<Table, String> {
        if let Some(reason) = tolerance.and_then(|_| self.why_no_curve()) {
            return Err(format!("--max-error and --monotone are for curves, but {reason}"));
        }
        let column = |field: &Field| -> Result<Table, Error> {
            let table: Table = self.exact_column(name, field)?;
            let tolerance: Option<Tolerance> = tolerance.filter(|_| field.has_integers());
            let table: Table = tolerance.into_iter().try_fold(table, Table::within)?;
            if field.has_labels {
                table.labelled(&self.labels)
            } else {
                typed(table, field.value_type)
            }
        };
        let record = || {
            let columns: Vec<Table> = self.fields.iter().map(column).collect::<Result<_, _>>()?;
            let names = self.fields.iter().filter_map(|field| field.name.as_deref());
            Table::zip(columns)?.with_fields(names)
        };
        let table = if let [only] = &self.fields[..] { column(only) } else { record() };
        table.map_err(|error| self.with_lines(error))
    }

    fn why_no_curve(&self) -> Option<&'static str> {
        match self.inputs {
            Inputs::Keys(_) => Some("keys have no values between them; for a curve give --points"),
            _ if self.fields.iter().any(Field::has_integers) => None,
            _ => Some("labels, truths and floats are stored exactly; a curve has integer results"),
        }
    }

    fn with_lines(&self, error: Error) -> String {
        let (Error::Repeated { key, entries, .. }, Inputs::Keys(keys)) = (&error, &self.inputs)
        else {
            return error.to_string();
        };
        let [one, other]: [u64; 2] = entries.map(|entry| keys.lines[entry]);
        let hex: String = if *key > 9 { format!(" ({key:#X})") } else { String::new() };
        format!(
            "line {}: the key {key}{hex} has another value on line {}; give each key once",
            one.max(other),
            one.min(other)
        )
    }

    fn exact_column(&self, name: &str, field: &Field) -> Result<Table, Error> {
        let whole = match &field.numbers {
            Numbers::Whole(values) => values.iter().copied(),
            Numbers::Real(values) => return self.column_of(name, field, values.iter().copied()),
        };
        match field.value_type {
            ValueType::Bool => self.column_of(name, field, whole.map(|value| value != 0)),
            ValueType::F32 => {
                self.column_of(name, field, whole.map(|bits| f32::from_bits(bits as u32)))
            }
            ValueType::F64 => {
                self.column_of(name, field, whole.map(|bits| f64::from_bits(bits as u64)))
            }
            _ => self.column_of(name, field, whole),
        }
    }

    fn column_of<V: Value + Copy>(
        &self,
        name: &str,
        field: &Field,
        values: impl Iterator<Item = V>,
    ) -> Result<Table, Error> {
        let mut cells: Vec<Cell<V>> = values.map(Cell::Is).collect();
        field.dont_care.iter().for_each(|&place| cells[place] = Cell::DontCare);
        match &self.inputs {
            Inputs::Grid(domain) => Table::from_slice(name, &domain[..], &cells),
            Inputs::Keys(keys) => {
                let default: Option<Cell<V>> = cells.last().copied().filter(|_| keys.has_default);
                let table: Table = Table::from_map(name, keys.ranges.iter().cloned().zip(cells))?;
                default.into_iter().try_fold(table, Table::otherwise)
            }
        }
    }
}

fn typed(table: Table, value_type: ValueType) -> Result<Table, Error> {
    match value_type {
        ValueType::Auto | ValueType::Bool | ValueType::F32 | ValueType::F64 => Ok(table),
        ValueType::U8 => table.returning::<u8>(),
        ValueType::U16 => table.returning::<u16>(),
        ValueType::U32 => table.returning::<u32>(),
        ValueType::U64 => table.returning::<u64>(),
        ValueType::I8 => table.returning::<i8>(),
        ValueType::I16 => table.returning::<i16>(),
        ValueType::I32 => table.returning::<i32>(),
        ValueType::I64 => table.returning::<i64>(),
    }
}
