//! Generates the catalogue. One seed always gives the same products, whatever their number.

use fastrand::Rng;
use serde::Serialize;
use sqlx::SqliteConnection;

use super::{Options, Result, hostile};

pub const CATEGORIES: [&str; 7] =
    ["kitchen", "home", "electronics", "outdoor", "office", "garden", "gift_cards"];

/// What it is, its category, and its lowest price in dollars.
const KINDS: [(&str, &str, i64); 18] = [
    ("skillet", "kitchen", 25),
    ("toaster", "kitchen", 30),
    ("blender", "kitchen", 45),
    ("blanket", "home", 30),
    ("clock", "home", 15),
    ("rug", "home", 70),
    ("speaker", "electronics", 40),
    ("keyboard", "electronics", 35),
    ("monitor", "electronics", 140),
    ("backpack", "outdoor", 40),
    ("lantern", "outdoor", 18),
    ("hammock", "outdoor", 35),
    ("notebook", "office", 5),
    ("chair", "office", 110),
    ("desk", "office", 190),
    ("planter", "garden", 12),
    ("hose", "garden", 20),
    ("spade", "garden", 22),
];
const BRANDS: [&str; 6] = ["ACME", "Hearth", "Lumen", "Volt", "Ridge", "Fern"];
const STYLES: [&str; 6] = ["Classic", "Compact", "Everyday", "Heavy-duty", "Light", "Premium"];
const COLOURS: [&str; 6] = ["black", "white", "blue", "green", "red", "grey"];
const PROMISES: [&str; 4] = [
    "It has a two-year warranty.",
    "Spare parts are sold separately.",
    "It is packed without plastic.",
    "It wipes clean with a damp cloth.",
];
/// From one star to five.
const VERDICTS: [&str; 5] = [
    "It broke within a month.",
    "Smaller than the pictures suggest.",
    "It does the job.",
    "Well made, though delivery was slow.",
    "I use it every day, and would buy it again.",
];

pub async fn generate(db: &mut SqliteConnection, options: &Options) -> Result<()> {
    let mut random = Rng::with_seed(options.seed);
    let (mut products, mut variants, mut reviews) = (Vec::new(), Vec::new(), Vec::new());
    for number in 1..=options.products {
        let id = product_id(number);
        let (kind, category, lowest) = pick(&mut random, &KINDS);
        let (brand, style) = (pick(&mut random, &BRANDS), pick(&mut random, &STYLES));
        let title = format!("{style} {kind} {}", random.u32(100..1000));
        let description = format!("{style} {kind} by {brand}. {}", pick(&mut random, &PROMISES));

        let price = random.i64(lowest..lowest * 3) * 100 + 95;
        let first_colour = random.u8(..) as usize;
        for nth in 1..=random.u8(1..=3) as usize {
            let colour = COLOURS[(first_colour + nth) % COLOURS.len()];
            let cost = price * random.i64(40..70) / 100;
            let stock = if nth > 1 && random.u8(..6) == 0 { 0 } else { random.u32(5..200) };
            variants.push((format!("{id}-{nth}"), id.clone(), colour, price, cost, stock));
        }

        let (count, mut stars_in_all) = (random.u8(1..=3), 0);
        for _ in 0..count {
            let stars = random.u8(1..=5).max(random.u8(1..=5));
            let author = format!("customer {}", random.u32(2000..10_000));
            reviews.push((id.clone(), author, stars, VERDICTS[stars as usize - 1]));
            stars_in_all += stars;
        }
        products.push((id, kind, category, brand, title, description, stars_in_all * 10 / count));
    }

    let sql = "INSERT INTO products (id, kind, category, brand, title, description, rating)
        SELECT value->>0, value->>1, value->>2, value->>3, value->>4, value->>5, value->>6
        FROM json_each($1)";
    insert(db, sql, &products).await?;
    let sql = "INSERT INTO variants (id, product, colour, price, cost, stock, currency)
        SELECT value->>0, value->>1, value->>2, value->>3, value->>4, value->>5, 'USD'
        FROM json_each($1)";
    insert(db, sql, &variants).await?;
    let sql = "INSERT INTO reviews
        SELECT value->>0, value->>1, value->>2, value->>3 FROM json_each($1)";
    insert(db, sql, &reviews).await?;

    if options.hostile {
        let texts =
            hostile::all().iter().flat_map(|it| [(it.place, &it.text), (it.place, &it.twin)]);
        for (number, (place, text)) in (1..=options.products).zip(texts) {
            hostile::plant(db, &product_id(number), place, text).await?;
        }
    }
    Ok(())
}

fn product_id(number: u32) -> String {
    format!("P{number:04}")
}

/// Draws a `u8`, since a `usize` would give another catalogue on a 32-bit machine.
fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.u8(..choices.len() as u8) as usize]
}

/// One statement for all the rows, which saves a trip to SQLite's thread for each.
async fn insert(db: &mut SqliteConnection, sql: &'static str, rows: &impl Serialize) -> Result<()> {
    sqlx::query(sql).bind(serde_json::to_string(rows)?).execute(db).await?;
    Ok(())
}
