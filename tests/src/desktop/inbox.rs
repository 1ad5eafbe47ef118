//! The inbox's rows and cards, by the id of their action.

use super::{Window, hook};

pub fn row(id: &str) -> String {
    format!("{}[data-id='{id}']", hook("row"))
}

pub fn card(id: &str) -> String {
    format!("{}[data-id='{id}']", hook("card"))
}

impl Window {
    pub async fn select(&self, id: &str) {
        self.click(&row(id)).await;
        self.see(&card(id)).await;
    }

    /// Waits until the card's Approve button would act.
    pub async fn armed(&self, id: &str) {
        self.see(&format!("{} {}:not(:disabled)", card(id), hook("approve"))).await;
    }

    pub async fn review(&self, id: &str) {
        self.select(id).await;
        self.armed(id).await;
    }

    pub async fn approve(&self, id: &str) {
        self.review(id).await;
        self.click(&hook("approve")).await;
    }
}
