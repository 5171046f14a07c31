#include "core/export/sarif_shape.h"

#include "core/base/strings.h"

/* Each type's members. `!` marks a required one, and `?` those of which one is required. After a colon comes
 * the type of the member or of its items: 1 for a number from 1 up, and nothing where the name says it. */
static const char *const TYPES[][2] = {
    {"address", "absoluteAddress relativeAddress length kind name fullyQualifiedName offsetFromParent index "
                "parentIndex"},
    {"artifact", "description:message location:artifactLocation parentIndex offset length roles mimeType "
                 "contents:artifactContent encoding sourceLanguage hashes lastModifiedTimeUtc"},
    {"artifactChange", "!artifactLocation: !replacements:"},
    {"artifactContent", "text binary rendered:multiformatMessageString"},
    {"artifactLocation", "uri uriBaseId index description:message"},
    {"attachment", "description:message !artifactLocation: regions: rectangles:"},
    {"codeFlow", "message: !threadFlows:"},
    {"configurationOverride",
     "!configuration:reportingConfiguration !descriptor:reportingDescriptorReference"},
    {"conversion", "!tool: invocation: analysisToolLogFiles:artifactLocation"},
    {"edge", "!id label:message !sourceNodeId !targetNodeId"},
    {"edgeTraversal", "!edgeId message: finalState stepOverEdgeCount"},
    {"exception", "kind message stack: innerExceptions:exception"},
    {"externalPropertyFileReference", "?location:artifactLocation ?guid itemCount"},
    {"externalPropertyFileReferences",
     "conversion:externalPropertyFileReference graphs:externalPropertyFileReference "
     "externalizedProperties:externalPropertyFileReference artifacts:externalPropertyFileReference "
     "invocations:externalPropertyFileReference logicalLocations:externalPropertyFileReference "
     "threadFlowLocations:externalPropertyFileReference results:externalPropertyFileReference "
     "taxonomies:externalPropertyFileReference addresses:externalPropertyFileReference "
     "driver:externalPropertyFileReference extensions:externalPropertyFileReference "
     "policies:externalPropertyFileReference translations:externalPropertyFileReference "
     "webRequests:externalPropertyFileReference webResponses:externalPropertyFileReference"},
    {"fix", "description:message !artifactChanges:"},
    {"graph", "description:message nodes: edges:"},
    {"graphTraversal",
     "?runGraphIndex ?resultGraphIndex description:message initialState immutableState edgeTraversals:"},
    {"invocation",
     "commandLine arguments responseFiles:artifactLocation startTimeUtc endTimeUtc exitCode "
     "ruleConfigurationOverrides:configurationOverride "
     "notificationConfigurationOverrides:configurationOverride toolExecutionNotifications:notification "
     "toolConfigurationNotifications:notification exitCodeDescription exitSignalName exitSignalNumber "
     "processStartFailureMessage !executionSuccessful machine account processId "
     "executableLocation:artifactLocation workingDirectory:artifactLocation environmentVariables "
     "stdin:artifactLocation stdout:artifactLocation stderr:artifactLocation stdoutStderr:artifactLocation"},
    {"location",
     "id physicalLocation: logicalLocations: message: annotations:region relationships:locationRelationship"},
    {"locationRelationship", "!target kinds description:message"},
    {"logicalLocation", "name index fullyQualifiedName decoratedName parentIndex kind"},
    {"message", "?text markdown ?id arguments"},
    {"multiformatMessageString", "!text markdown"},
    {"node", "!id label:message location: children:node"},
    {"notification", "locations: !message: level threadId timeUtc exception: "
                     "descriptor:reportingDescriptorReference associatedRule:reportingDescriptorReference"},
    {"physicalLocation", "?address: ?artifactLocation: region: contextRegion:region"},
    {"rectangle", "top left bottom right message:"},
    {"region", "?startLine:1 startColumn:1 endLine:1 endColumn:1 ?charOffset charLength ?byteOffset "
               "byteLength snippet:artifactContent message: sourceLanguage"},
    {"replacement", "!deletedRegion:region insertedContent:artifactContent"},
    {"reportingConfiguration", "enabled level rank parameters"},
    {"reportingDescriptor",
     "!id deprecatedIds guid deprecatedGuids name deprecatedNames shortDescription:multiformatMessageString "
     "fullDescription:multiformatMessageString messageStrings defaultConfiguration:reportingConfiguration "
     "helpUri help:multiformatMessageString relationships:reportingDescriptorRelationship"},
    {"reportingDescriptorReference", "?id ?index ?guid toolComponent:toolComponentReference"},
    {"reportingDescriptorRelationship", "!target:reportingDescriptorReference kinds description:message"},
    {"result",
     "ruleId ruleIndex rule:reportingDescriptorReference kind level !message: "
     "analysisTarget:artifactLocation locations: guid correlationGuid occurrenceCount:1 partialFingerprints "
     "fingerprints stacks: codeFlows: graphs: graphTraversals: relatedLocations:location suppressions: "
     "baselineState rank attachments: hostedViewerUri workItemUris provenance:resultProvenance fixes:fix "
     "taxa:reportingDescriptorReference webRequest: webResponse:"},
    {"resultProvenance", "firstDetectionTimeUtc lastDetectionTimeUtc firstDetectionRunGuid "
                         "lastDetectionRunGuid invocationIndex conversionSources:physicalLocation"},
    {"run", "!tool: invocations: conversion: language versionControlProvenance:versionControlDetails "
            "originalUriBaseIds artifacts: logicalLocations: graphs: results: "
            "automationDetails:runAutomationDetails runAggregates:runAutomationDetails baselineGuid "
            "redactionTokens defaultEncoding defaultSourceLanguage newlineSequences columnKind "
            "externalPropertyFileReferences: threadFlowLocations: taxonomies:toolComponent addresses:address "
            "translations:toolComponent policies:toolComponent webRequests: webResponses: specialLocations:"},
    {"runAutomationDetails", "description:message id guid correlationGuid"},
    {"specialLocations", "displayBase:artifactLocation"},
    {"stack", "message: !frames:stackFrame"},
    {"stackFrame", "location: module threadId parameters"},
    {"suppression", "guid !kind status justification location:"},
    {"threadFlow", "id message: initialState immutableState !locations:threadFlowLocation"},
    {"threadFlowLocation",
     "index location: stack: kinds taxa:reportingDescriptorReference module state nestingLevel "
     "executionOrder executionTimeUtc importance webRequest: webResponse:"},
    {"tool", "!driver:toolComponent extensions:toolComponent"},
    {"toolComponent",
     "guid !name organization product productSuite shortDescription:multiformatMessageString "
     "fullDescription:multiformatMessageString fullName version semanticVersion dottedQuadFileVersion "
     "releaseDateUtc downloadUri informationUri globalMessageStrings notifications:reportingDescriptor "
     "rules:reportingDescriptor taxa:reportingDescriptor locations:artifactLocation language contents "
     "isComprehensive localizedDataSemanticVersion minimumRequiredLocalizedDataSemanticVersion "
     "associatedComponent:toolComponentReference translationMetadata: "
     "supportedTaxonomies:toolComponentReference"},
    {"toolComponentReference", "name index guid"},
    {"translationMetadata", "!name fullName shortDescription:multiformatMessageString "
                            "fullDescription:multiformatMessageString downloadUri informationUri"},
    {"versionControlDetails",
     "!repositoryUri revisionId branch revisionTag asOfTimeUtc mappedTo:artifactLocation"},
    {"webRequest", "index protocol version target method headers parameters body:artifactContent"},
    {"webResponse",
     "index protocol version statusCode reasonPhrase headers body:artifactContent noResponseReceived"},
};

typedef struct {
    char mark;
    char **words; /* its name, and perhaps its type */
    const struct Shape *shape;
} Member;

typedef struct Shape {
    GHashTable *members;
    GPtrArray *marked;
} Shape;

static const Shape *shape_in(GHashTable *shapes, const Member *member)
{
    const char *name = member->words[0], *type = member->words[1];
    if (!type || *type)
        return type ? g_hash_table_lookup(shapes, type) : NULL;
    g_autofree char *singular = g_strndup(name, strlen(name) - 1);
    return g_hash_table_lookup(shapes, g_hash_table_contains(shapes, name) ? name : singular);
}

static gpointer read_types(G_GNUC_UNUSED gpointer unused)
{
    static Shape all[G_N_ELEMENTS(TYPES)];
    GHashTable *shapes = set_new();
    for (gsize i = 0; i < G_N_ELEMENTS(TYPES); i++) {
        all[i] = (Shape){.members = set_new(), .marked = g_ptr_array_new()};
        g_hash_table_insert(shapes, (char *)TYPES[i][0], &all[i]);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(TYPES); i++) {
        g_auto(GStrv) written = g_strsplit(TYPES[i][1], " ", -1);
        for (char **text = written; *text; text++) {
            bool marked = strchr("!?", **text);
            Member *member = g_new(Member, 1);
            *member = (Member){.mark = **text, .words = g_strsplit(*text + marked, ":", 2)};
            member->shape = shape_in(shapes, member);
            g_hash_table_insert(all[i].members, member->words[0], member);
            if (marked)
                g_ptr_array_add(all[i].marked, member);
        }
    }
    return shapes;
}

static bool fits(const cJSON *value, const Member *member);

static bool is_whole(const cJSON *object, const Shape *shape)
{
    bool has_choice = false, chose = false;
    EACH (const Member, member, shape->marked) {
        bool present = fits(json_get(object, member->words[0]), member);
        if (!present && member->mark == '!')
            return false;
        has_choice |= member->mark == '?';
        chose |= member->mark == '?' && present;
    }
    return cJSON_IsObject(object) && chose == has_choice;
}

static bool fits(const cJSON *value, const Member *member)
{
    if (!member || !json_is_set(value))
        return false;
    if (!member->shape)
        return !str_is(member->words[1], "1") || (json_is_integer(value) && value->valuedouble >= 1);
    JSON_EACH (item, value)
        if (!cJSON_IsNull(item) && !is_whole(item, member->shape))
            return false;
    return cJSON_IsArray(value) || is_whole(value, member->shape);
}

static void write_members(JsonWriter *writer, const cJSON *object, const Shape *shape, const char *except);

/* `shape` is NULL for a value that the table does not describe. */
static void write_value(JsonWriter *writer, const char *key, const cJSON *value, const Shape *shape)
{
    bool object = cJSON_IsObject(value);
    if ((!object && !cJSON_IsArray(value)) || str_is(key, "properties")) {
        json_put_tree(writer, key, value);
        return;
    }
    json_open(writer, key, object ? '{' : '[');
    if (object && shape)
        write_members(writer, value, shape, NULL);
    for (const cJSON *child = object && shape ? NULL : value->child; child; child = child->next)
        if (!cJSON_IsNull(child))
            write_value(writer, object ? child->string : NULL, child, shape);
    json_close(writer, object ? '}' : ']');
}

static void write_members(JsonWriter *writer, const cJSON *object, const Shape *shape, const char *except)
{
    const cJSON *bag = json_get(object, "properties");
    g_autoptr(GPtrArray) misfits = NULL;
    for (const cJSON *value = json_first_member(object); value; value = value->next) {
        const Member *member = g_hash_table_lookup(shape->members, value->string);
        if (cJSON_IsNull(value) || str_is(value->string, except) || (value == bag && cJSON_IsObject(bag)))
            continue;
        if (fits(value, member)) {
            write_value(writer, value->string, value, member->shape);
        } else {
            misfits = misfits ? misfits : g_ptr_array_new();
            g_ptr_array_add(misfits, (cJSON *)value);
        }
    }
    if (!misfits && !cJSON_IsObject(bag))
        return;
    json_open(writer, "properties", '{');
    for (const cJSON *value = json_first_member(bag); value; value = value->next)
        json_put_tree(writer, value->string, value);
    if (misfits) {
        json_open(writer, "outsideSchema", '{');
        EACH (const cJSON, value, misfits)
            json_put_tree(writer, value->string, value);
        json_close(writer, '}');
    }
    json_close(writer, '}');
}

void sarif_write_members(JsonWriter *writer, const cJSON *object, const char *type, const char *except)
{
    static GOnce once = G_ONCE_INIT;
    write_members(writer, object, g_hash_table_lookup(g_once(&once, read_types, NULL), type), except);
}
