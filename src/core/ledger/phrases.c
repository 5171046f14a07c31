#include "core/ledger/phrases.h"

#include "core/base/strings.h"

/* A key that ends in `_` stands for every slug that starts with it; the first match wins. */
static const struct {
    const char *slug, *english;
} SLUGS[] = {
    {"avançar", "go on to the next step"},
    {"complete_plan_handoff", "finish writing the plan"},
    {"complete_plan_execute", "finish the execution phase"},
    {"continue_plan_execute", "keep executing"},
    {"retry_plan_execute", "start the executor again"},
    {"dispatch_plan_execute_blocking", "start the executor and wait for it"},
    {"await_validator_verdict", "wait for the validator's verdict"},
    {"start_findings_repair_lock", "start the repair"},
    {"dispatch_atlas-findings-repair", "run the repairer"},
    {"dispatch_talos-findings-repair", "run the repairer"},
    {"complete_findings_repair", "finish the repair first"},
    {"dispatch_task_validator_retry", "run the second validator"},
    {"review_optional_or_complete", "review the slice, or finish"},
    {"complete_slice_review", "finish the review"},
    {"complete_allowed", "the run may be closed"},
    {"aguardar_fase_ativa", "wait for the active phase"},
    {"aguardar_validator_ativo", "wait for the validator that is running"},
    {"aguardar_ou_liberar_lock_com_decisao_explicita", "wait for the lock, or decide to free it"},
    {"aguardar_ou_descartar_retorno_stale_", "discard this late reply and keep waiting"},
    {"aguardar_state_path_created_antes_do_validator", "wait until the executor hands over its state file"},
    {"descartar_retorno_duplicado_idempotente", "discard this repeated reply"},
    {"regerar_state_path_com_boundary_real", "write the state file again with the real boundary"},
    {"atualizar_head_stat_snapshots_files_e_evidencias_no_state_original",
     "bring the state file up to date with the repair"},
    {"atualizar_o_state_path_original_sem_redirecionar_boundary",
     "update the original state file, not a new one"},
    {"corrigir_correlacao_ids_arquivos_e_state_do_repair",
     "make the repair's ids and files agree with what changed"},
    {"persistir_correlacao_finding_arquivo_check_status",
     "record files, a check and a status for each P0 and P1"},
    {"corrigir_state_path_antes_do_handoff", "mend the state file before handing it over"},
    {"corrigir_shape_estruturado_do_finding", "correct the findings' fields"},
    {"corrigir_veredito_estruturado_do_validator", "make the verdict agree with the severities"},
    {"corrigir_output_do_validator", "correct the validator's output"},
    {"corrigir_payload_do_validator", "correct the validator's call"},
    {"corrigir_rota", "choose a valid mode"},
    {"revalidar_repair_e_retornar_repaired_finding_ids",
     "validate the repair again and list the repaired ids"},
    {"reler_validator_recovery_e_reenviar_token", "send the reply again with the slot's token"},
    {"regenerar_validator_output_json_", "write the validator's output again as valid JSON"},
    {"redespachar_o_mesmo_validador_", "run the same validator again, with the right challenge response"},
    {"rodar_task_validator_antes_do_review", "run the validator before the review"},
    {"start_validator_primeiro", "start a validator first"},
    {"encerrar_com_blocked_final_validator_failed", "end the run as failed"},
    {"tratar_como_blocked_final_validator_failed", "end the run as failed"},
    {"encerrar_com_blocked_e_investigar_",
     "end the run, and find out why the challenge file could not be read"},
    {"encerrar_slice_terminal_aprovada", "close the slice, which has passed"},
    {"encerrar_run_ou_usar_modo_travado", "end the run, or keep to its mode"},
    {"encerrar_run_ou_reiniciar_slice_com_decisao_explicita", "end the run, or decide to restart the slice"},
    {"alinhar_versao_do_host_ou_reinstalar_plugin", "make the plugin's versions agree"},
    {"commitar_via_talos_commit_state_antes_do_validator",
     "commit the state through talos_commit_state first"},
    {"reconcile_state", "commit the state again, so that it matches the ledger"},
    {"repair_start_origin_slice_review", "start a repair of the review's findings"},
    {"close_pendencies_and_reselect", "close the leftover findings and choose the next sprint"},
    {"drain_pendencies", "close the leftover findings first"},
    {"executor_bootstrap_timeout", "the executor never checked in"},
    {"executor_progress_timeout", "the executor stopped reporting progress"},
    {"dispatch_ativo_em_outra_run", "another run holds the lock"},
    {"blocked_final_validator_failed", "the second validator failed it too"},
    {"challenge_failed", "the validator did not prove that it read the code"},
    {"challenge_exhausted", "the validator failed three times to prove that it read the code"},
    {"invalid_finding_shape", "a finding lacks a required field"},
    {"invalid_verdict_severity", "a passing verdict came with a P0 or P1"},
    {"invalid_validator_output_json", "the validator's output is not valid JSON"},
    {"repair_correlation_missing", "the second validator did not list every repaired finding"},
    {"invalid_acceptance_shape", "the acceptance results are malformed"},
    {"missing_acceptance_results", "the acceptance results are missing"},
    {"acceptance_oracle_mismatch", "the acceptance results differ from the server's own"},
    {"acceptance_results_persist_failed", "the acceptance results could not be saved"},
};

const char *phrase_for_slug(const char *slug)
{
    for (gsize i = 0; slug && i < G_N_ELEMENTS(SLUGS); i++)
        if (g_str_has_suffix(SLUGS[i].slug, "_") ? g_str_has_prefix(slug, SLUGS[i].slug)
                                                 : g_str_equal(slug, SLUGS[i].slug))
            return SLUGS[i].english;
    return NULL;
}

/* Matched at the start only, since a compacted ledger cuts long messages. */
static const struct {
    const char *start, *rest, *english;
} MESSAGES[] = {
    {"Lock conflict: run ativa ", "(\\S+) na fase (\\S+)", "Run \\1 holds the lock, in phase \\2"},
    {"Executor sem progresso desde ", "(\\S+)", "The executor has made no progress since \\1"},
    {"Executor sem checkpoint até ", "(\\S+)", "The executor had not checked in by \\1"},
    {"State/boundary inválido: worktree_final stale", "",
     "The state file's snapshot is not the worktree as it stands"},
    {"State/boundary inválido: head_sha stale", "", "The state file's head_sha is not HEAD"},
    {"State/boundary inválido: files_changed", "",
     "The state file does not list the files that really changed"},
    {"State/boundary inválido", "", "The state file failed the boundary check"},
    {"Repair não atualizou state/boundary", "", "The repair left the state file out of date"},
    {"Repair fora do boundary recebido", "", "The repair's account does not match what it changed"},
    {"Repair sem evidência de resolução", "", "A P0 or P1 has no evidence that it was resolved"},
    {"Repair fora de ordem", "", "The repair was called out of turn"},
    {"token de dispatch divergente: esperado ", "(\\S+), recebido (\\S+)",
     "The reply carried token \\2 instead of \\1"},
    {"dispatch_token obrigatório", "", "The reply carried no dispatch token"},
    {"Proof-of-work do validador falhou ", "(\\d+)x .* para (.+);",
     "The validator failed the challenge on \\2 \\1 times"},
    {"Proof-of-work do validador falhou", "", "The validator did not prove that it read the challenge file"},
    {"Segundo validator falhou", "", "The second validator failed the slice, and a third is not allowed"},
    {"Terceiro validator proibido", "", "A third validator is not allowed"},
    {"Segundo validator não correlacionou", "", "The second validator did not list every repaired finding"},
    {"Retorno duplicado do validator", "", "The validator's reply came twice; the repeat was discarded"},
    {"Validator já está ativo", "", "A validator is already running"},
    {"Validator só pode iniciar", "", "A validator can start only while the execution phase is active"},
    {"Validator bloqueado: executor não comprovou", "", "The executor has not handed over this state file"},
    {"Nenhum validator ativo", "", "No validator is running"},
    {"Ciclo do validator já", "", "The validator cycle has already ended"},
    {"Retry do validator exige", "", "The repair must finish before the second validator starts"},
    {"Finding estruturado inválido", "", "A finding is malformed"},
    {"Veredito inválido do validator: ", "(.*)", "\\1 is not a verdict"},
    {"Output JSON do validator inválido", "", "The validator's output file is not valid JSON"},
    {"Dispatch paralelo bloqueado: fase ativa ", "(\\S+)", "Phase \\1 is still active"},
    {"Fase fora de ordem: esperado ", "(\\S+), recebido (\\S+)", "Phase \\2 was started where \\1 was due"},
    {"Execução não pode concluir sem validator", "", "Execution cannot finish without a validator's pass"},
    {"Review bloqueado", "", "The review cannot start before execution has passed"},
    {"Conclusão prematura bloqueada", "", "A full run cannot end after only its plan"},
    {"Troca de modo bloqueada: ", "(\\S+) -> (\\S+)", "The mode cannot change from \\1 to \\2"},
    {"Modo inválido: ", "(.*)", "\\1 is not a mode"},
    {"Drift de versão", "", "The plugin's versions disagree"},
};

char *phrase_for_message(const char *message)
{
    for (gsize i = 0; message && i < G_N_ELEMENTS(MESSAGES); i++) {
        if (!g_str_has_prefix(message, MESSAGES[i].start))
            continue;
        g_autoptr(GRegex) rest = g_regex_new(MESSAGES[i].rest, G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(rest, message + strlen(MESSAGES[i].start), 0, &match))
            return g_match_info_expand_references(match, MESSAGES[i].english, NULL);
    }
    return NULL;
}
