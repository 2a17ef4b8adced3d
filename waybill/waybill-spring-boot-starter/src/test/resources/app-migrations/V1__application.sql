create table widget (id integer primary key);
select waybill.publish('widget', '1', 'WidgetImported', '{}');
