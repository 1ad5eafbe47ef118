//! A business change for a terminal.

use super::{Line, Printer, Tone, marked, plain, with};
use crate::change::figures::{Move, Nearness};
use crate::change::{Change, Feature, Order, Post, Row, Span, Value};
use crate::sheet::Sheet;

impl Printer {
    pub(super) fn change(&mut self, change: &Change, sheets: &[Sheet]) {
        match &change.feature {
            Some(Feature::Order(order)) => self.order(order),
            Some(Feature::Post(post)) => self.post(post),
            Some(Feature::Refund(refund)) => {
                let (amount, currency) = (plain(&refund.amount), plain(&refund.currency));
                self.heading(format!("refund {amount} {currency}{}", with(" to ", &refund.to, "")));
                if refund.original_payment == Some(false) {
                    self.heading("that is not the original payment method".into());
                }
            }
            None => {}
        }
        change.rows.iter().filter(|row| !row.featured).for_each(|row| self.row(row));
        for total in &change.totals {
            let (field, currency) = (plain(&total.field), plain(&total.currency));
            let (before, after, moved) = (&total.before, &total.after, moved(&total.moved));
            self.heading(format!("total {field}: {before} → {after} {currency}{moved}"));
        }
        for gauge in &change.gauges {
            let word = if gauge.nearness == Nearness::Over { "is over" } else { "of" };
            let (name, target) = (&gauge.name, with(" for ", &gauge.target, ""));
            self.heading(format!(
                "guardrail {name}: {} {word} {}{target}",
                gauge.value, gauge.limit
            ));
        }
        self.listing(format!("{} with", change.kind), &sheets[change.input]);
    }

    fn row(&mut self, row: &Row) {
        let label = with(" (", &row.label, ")");
        let new = if row.new { "new " } else { "" };
        let target = plain(&row.target);
        let name = format!("{new}{target}{label} {}", plain(&row.field));
        if row.prose {
            self.heading(name);
            row.before.iter().for_each(|before| self.prose(Tone::Removed, "-", before));
            row.after.iter().for_each(|after| self.prose(Tone::Added, "+", after));
            return;
        }
        let [before, after] =
            [&row.before, &row.after].map(|side| side.as_ref().map_or("(none)".into(), written));
        let margin = row.margin.as_ref().map(|margin| {
            let before = margin.before.as_ref().map(|before| format!("{}% → ", plain(before)));
            format!(", margin {}{}%", before.unwrap_or_default(), plain(&margin.after))
        });
        let (currency, moved) = (with(" ", &row.currency, ""), moved(&row.moved));
        let margin = margin.unwrap_or_default();
        self.item(format!("{name}: {before} → {after}{currency}{moved}{margin}"));
    }

    fn prose(&mut self, tone: Tone, sign: &str, value: &Value) {
        let line = |line| Line { tone, text: format!("{sign}{line}") };
        self.0.extend(written(value).lines().map(line));
    }

    fn order(&mut self, order: &Order) {
        self.heading(format!("order for {} {}", plain(&order.total), plain(&order.currency)));
        for line in &order.lines {
            let [id, quantity, price, total] =
                [&line.id, &line.quantity, &line.unit_price, &line.total].map(|it| plain(it));
            let (title, currency) = (with(" ", &line.title, ""), with(" ", &line.currency, ""));
            self.item(format!("{quantity} × {id}{title} at {price}: {total}{currency}"));
        }
        for (name, amount) in
            [("subtotal", &order.subtotal), ("tax", &order.tax), ("shipping", &order.shipping)]
        {
            amount.iter().for_each(|amount| self.item(format!("{name}: {}", plain(amount))));
        }
    }

    fn post(&mut self, post: &Post) {
        self.heading(format!(
            "publish{}{}",
            with(" in ", &post.channel, ""),
            with(" as ", &post.author, "")
        ));
        post.title.iter().for_each(|title| self.item(format!("title: {}", written(title))));
        self.prose(Tone::Added, "+", &post.body);
        self.links(&post.links, post.unlisted_links);
    }
}

fn moved(moved: &Option<Move>) -> String {
    match moved {
        Some(Move { by, percent: Some(percent), .. }) => format!(" ({by}, {percent}%)"),
        Some(Move { by, .. }) => format!(" ({by})"),
        None => String::new(),
    }
}

fn written(Value { spans, more }: &Value) -> String {
    let draw = |span: &Span| if span.hidden { marked(&span.text) } else { span.text.clone() };
    let cut = (*more > 0).then(|| format!("… and {more} more characters"));
    spans.iter().map(draw).chain(cut).collect()
}
