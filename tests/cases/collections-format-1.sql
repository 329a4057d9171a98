-- What pg_dump --inserts gave for a database of format 1. Never regenerate it.
CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;
CREATE TABLE public.samesense_collections (
    id bigint NOT NULL,
    name bytea NOT NULL,
    encoder text NOT NULL
);
CREATE TABLE public.samesense_format (
    version integer NOT NULL
);
CREATE TABLE public.samesense_items (
    number bigint NOT NULL,
    collection bigint NOT NULL,
    id bytea NOT NULL,
    content bytea NOT NULL,
    expires double precision,
    encoder text NOT NULL,
    codes bigint NOT NULL,
    vector public.halfvec(384) NOT NULL
);
CREATE SEQUENCE public.samesense_items_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.samesense_items_number_seq OWNED BY public.samesense_items.number;
CREATE TABLE public.samesense_keys (
    item bigint NOT NULL,
    collection bigint NOT NULL,
    hash bigint NOT NULL
);
ALTER TABLE ONLY public.samesense_items ALTER COLUMN number SET DEFAULT nextval('public.samesense_items_number_seq'::regclass);
INSERT INTO public.samesense_collections VALUES (1584805787537595255, '\x666171', 'all-MiniLM-L6-v2@1110a24/1');
INSERT INTO public.samesense_format VALUES (1);
INSERT INTO public.samesense_items VALUES (1, 1584805787537595255, '\x7131', '\x5b227131222c2022486f7720646f20492063616e63656c206d7920737562736372697074696f6e3f222c207b22616e73776572223a2022496e2053657474696e67732e227d5d', NULL, 'all-MiniLM-L6-v2@1110a24/1', 0, '[0,4,-5,-10,-1,-11,18,-60,39,34,-37,11,36,-38,-40,-60,-50,46,0,-28,-39,74,-29,97,57,-44,-36,-2,-57,-9,76,-38,47,-31,19,-65,-65,-5,9,-1,55,-21,-71,-28,17,9,-77,11,39,82,33,-68,-81,16,-9,18,49,72,16,8,64,-34,-98,64,-52,79,22,38,10,7,-45,-1,-8,19,74,28,36,-50,51,82,-58,-52,18,11,16,53,30,-12,57,-36,33,63,46,-12,-73,-18,-12,-6,-40,22,27,-43,-22,-10,-5,-85,3,48,-12,-2,-1,-36,1,5,-30,127,61,121,7,-60,-5,42,-1,-24,-18,6,43,0,-76,-19,-11,-40,70,-31,82,34,-24,43,30,55,8,-6,-54,-78,29,39,-23,-34,42,-3,29,-7,4,-13,-23,-2,36,-1,-4,17,-27,44,11,-59,-25,0,-21,-33,32,-6,-100,-2,61,-35,90,-97,56,-20,71,10,-58,-19,-25,-3,-7,-30,-22,-113,39,-42,57,-9,-73,-9,-34,-61,-44,-12,67,-5,18,-26,-66,-11,-37,42,8,62,42,-7,-68,34,52,24,35,51,12,21,-85,9,-53,8,53,0,-14,-29,-31,-29,-58,-52,-14,55,60,2,53,44,-17,62,42,3,42,16,-118,-18,-104,-1,8,-57,5,-18,7,84,48,-28,55,5,-28,10,69,-16,19,97,-23,-39,53,-74,-7,3,41,-26,76,-44,-1,21,-73,-59,92,30,-32,8,73,34,78,-80,15,2,-7,-14,30,32,49,22,24,-24,-62,51,10,-29,15,-15,-15,11,-5,-38,49,18,-22,0,-60,-20,11,-6,2,45,8,-45,-19,16,0,0,22,-34,95,-19,56,18,-32,77,-34,-12,19,-15,28,27,34,-62,-24,-35,18,15,-34,-22,34,-98,-18,20,36,51,29,-72,3,17,-14,-17,-76,-19,-9,-12,-31,37,59,55,15,43,-14,33,-5,-16,99,67,-28,-1,70,-2,-81,-71,17,-32,-102,77,32,-15,-52,-51]');
INSERT INTO public.samesense_items VALUES (2, 1584805787537595255, '\x32', '\x5b322c20225768657265206973206d79206f726465723f222c206e756c6c5d', NULL, 'all-MiniLM-L6-v2@1110a24/1', 0, '[-4,-14,54,34,3,18,-24,-13,49,22,35,0,10,-48,-21,-23,27,-17,-25,-44,-21,46,-6,-5,-9,40,-62,3,-18,-102,-18,-1,30,45,41,-29,-12,-95,63,-3,-9,-28,8,-7,10,1,22,26,44,50,-36,11,-51,36,-17,44,8,-21,-21,-7,31,-2,-43,30,-29,6,17,37,-28,-70,27,-39,44,46,4,-27,87,-51,2,-23,-47,-56,1,47,44,21,13,31,13,0,-11,16,-30,-6,-35,5,48,-7,-8,101,44,27,-3,-16,-4,-15,-64,43,24,-13,-31,33,-1,1,-4,27,13,22,64,-86,-21,15,-4,-24,-56,35,15,0,-34,-16,30,-7,20,-16,29,-50,-41,-17,-55,-19,15,29,-82,-18,30,-1,4,-17,-44,-12,-26,31,-14,23,-21,14,19,35,22,-6,24,-46,8,-25,-40,-39,18,-24,42,10,-18,15,11,58,13,35,121,-31,-90,-10,-13,23,-2,-48,-25,-58,20,-39,40,29,-12,11,31,-108,-28,-62,-11,-19,12,29,77,30,63,19,-36,9,-42,-58,-8,46,-30,103,55,28,-9,6,45,-7,-71,-3,66,-14,-10,0,10,-26,7,-7,45,15,-30,8,-5,32,-31,43,70,-20,70,66,59,7,-8,-16,5,8,42,-2,-33,-9,91,12,-52,-35,-38,-35,-16,74,3,12,-41,-6,-14,-8,-37,3,-35,50,-31,-56,3,-26,-3,24,-29,35,0,-25,-39,43,-20,42,10,24,-19,68,-35,-30,-5,58,13,9,20,-17,-64,3,14,22,-15,14,29,14,14,0,66,22,3,44,-19,-24,39,4,41,-30,-21,34,-61,-1,10,0,50,-32,45,17,43,1,26,8,-17,-11,-19,5,-12,-57,-11,-23,-45,-13,-34,-56,-65,3,127,-55,-12,19,42,30,2,19,21,82,6,-46,-33,-31,-79,-2,2,-45,-17,-23,44,17,12,5,-9,-50,11,16,-81,-50,36,31,-54,18,-14,-52,-22,47,2,-6,-49,-19]');
INSERT INTO public.samesense_items VALUES (3, 1584805787537595255, '\x33', '\x5b332c20224f726465722037373031323320686173206e6f7420617272697665642e222c206e756c6c5d', NULL, 'all-MiniLM-L6-v2@1110a24/1', 3308900042967729919, '[-40,24,15,4,-4,-29,-59,-36,-38,-34,47,-12,-4,-36,-69,-52,15,-76,-13,-7,-50,42,-4,9,27,46,-26,-14,16,-39,-34,-6,-25,37,100,15,63,-74,7,-19,3,-1,47,75,46,1,16,-3,34,-50,-51,-27,5,39,-30,37,7,-58,5,1,-7,-62,-23,-12,-23,16,13,-77,-20,7,17,23,12,127,16,40,77,23,20,-21,-10,-55,-10,64,22,0,34,59,-36,-40,13,37,-10,-46,-42,28,29,-37,-60,70,18,62,18,-20,20,-25,-31,49,-27,-19,-9,18,58,-10,-30,18,21,17,24,-8,39,-15,28,-14,-55,-10,68,0,-56,-15,26,-31,22,-31,7,-55,17,-59,-60,-72,11,6,-109,-46,23,43,7,46,-5,-10,-3,45,6,112,-32,33,24,11,23,-11,28,-5,-7,0,-1,-92,20,-26,-2,9,-3,4,20,33,6,25,48,-2,-52,31,-12,-7,-29,-68,26,-22,8,-53,32,36,-20,-39,9,-87,-14,-7,-47,-37,18,51,46,8,27,-6,-34,-17,-21,-26,-11,-3,-8,37,-12,44,30,58,-2,15,-27,26,16,17,28,0,-5,14,-26,-9,4,-8,-23,-20,-6,-19,45,1,72,-9,35,25,34,47,21,12,10,36,-33,45,-36,4,25,58,-77,-21,17,-12,-31,96,-4,14,19,61,25,15,21,52,-8,40,-17,-34,114,-41,-16,42,-33,35,3,30,-22,53,-3,-5,60,15,-30,29,-5,-13,24,1,1,27,70,-34,-50,-38,15,6,27,45,-70,6,-45,-16,28,13,24,31,-6,-47,97,-17,18,-53,-18,19,-30,3,17,0,54,-40,48,9,72,-13,30,-30,-57,-11,-41,-2,-52,-21,48,-52,10,-37,-46,-57,-63,-15,105,-63,-11,4,-12,3,70,-1,25,61,-30,-68,-41,-10,-19,48,71,-81,14,19,-44,5,-2,-3,-35,-57,8,27,27,-62,34,35,-12,-60,-26,-8,51,55,6,-43,-37,-9]');
INSERT INTO public.samesense_keys VALUES (3, 1584805787537595255, -2180885684261813410);
INSERT INTO public.samesense_keys VALUES (3, 1584805787537595255, 3308900042967729919);
SELECT pg_catalog.setval('public.samesense_items_number_seq', 3, true);
ALTER TABLE ONLY public.samesense_collections
    ADD CONSTRAINT samesense_collections_name_key UNIQUE (name);
ALTER TABLE ONLY public.samesense_collections
    ADD CONSTRAINT samesense_collections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.samesense_items
    ADD CONSTRAINT samesense_items_collection_id_key UNIQUE (collection, id);
ALTER TABLE ONLY public.samesense_items
    ADD CONSTRAINT samesense_items_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.samesense_keys
    ADD CONSTRAINT samesense_keys_pkey PRIMARY KEY (item, hash);
CREATE INDEX samesense_expiry ON public.samesense_items USING btree (expires) WHERE (expires IS NOT NULL);
CREATE INDEX samesense_near ON public.samesense_items USING hnsw (vector public.halfvec_cosine_ops);
CREATE INDEX samesense_sharing ON public.samesense_keys USING btree (collection, hash, item);
ALTER TABLE ONLY public.samesense_items
    ADD CONSTRAINT samesense_items_collection_fkey FOREIGN KEY (collection) REFERENCES public.samesense_collections(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.samesense_keys
    ADD CONSTRAINT samesense_keys_item_fkey FOREIGN KEY (item) REFERENCES public.samesense_items(number) ON DELETE CASCADE;
