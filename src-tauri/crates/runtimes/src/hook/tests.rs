use super::*;

#[tokio::test]
async fn fault_8_a_panic_is_a_denial_before_a_call_and_nothing_after_it() {
    for (runtime, phase, denies) in [
        (Runtime::ClaudeCode, Phase::Before, true),
        (Runtime::Codex, Phase::Before, true),
        (Runtime::Gemini, Phase::Before, true),
        (Runtime::Gemini, Phase::After, false),
    ] {
        let outcome = unless_it_panics(async { panic!("a fault") }).await;
        let Response::Answer(answer) = conclude(runtime, Some(phase), outcome) else {
            panic!("the event is known, so it has an answer");
        };
        assert_eq!(answer.to_string().contains("\"deny\""), denies, "{answer}");
    }
}

#[tokio::test]
async fn fault_8_a_panic_before_the_event_is_known_blocks() {
    struct Faulty;
    impl Read for Faulty {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            panic!("a fault");
        }
    }
    let response = respond(Runtime::Codex, Faulty, Duration::MAX, std::future::pending()).await;
    assert!(matches!(response, Response::Block(_)));
}
