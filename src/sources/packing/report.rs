//! The layouts of a table, as `--json` lists them.

use dabiao_codegen::TradeOff;
use serde_json::{Value, json};

use super::Search;

impl Search<'_> {
    pub fn report(&self, source_bytes: Option<usize>) -> Value {
        let (trade_offs, target) = (self.trade_offs(), self.target());
        let row = |one: &TradeOff<'_>| {
            json!({
                "layout": one.to_string(),
                "flash_bytes": one.flash(),
                "data_bytes": one.bytes(),
                "reads": one.loads(),
                "cycles": one.cycles(),
                "instructions": one.instructions(),
                "plain": one.is_plain(),
                "chosen": trade_offs.chosen().is_ok_and(|chosen| std::ptr::eq(chosen, one)),
            })
        };
        let layouts: Value = trade_offs.iter().map(row).collect();
        let mut report: Value = json!({ "target": target.to_string(), "layouts": layouts, "source_bytes": source_bytes });
        if let Some(accuracy) = self.accuracy() {
            report["max_error"] = accuracy.bound.into();
            report["relative_error"] = accuracy.relative_bound.into();
            report["proof"] = if accuracy.is_enumerated { "every input" } else { "ranges" }.into();
            report["largest_error"] = accuracy.largest.into();
            report["rms_error"] = accuracy.rms.into();
        }
        report
    }
}
